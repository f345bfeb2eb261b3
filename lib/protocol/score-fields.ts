/** The fields a score node yields for each task, named as scikit-learn names its metrics. */
export const SCORE_FIELDS = {
  classification: ["accuracy", "balanced_accuracy", "f1", "roc_auc", "average_precision"],
  regression: ["rmse", "mae", "r2"],
} as const;

export type Task = keyof typeof SCORE_FIELDS;
