export interface Quantities {
  values: Float64Array;
  caveats: string[];
}

export interface Probabilities {
  /** For each of the train half's classes, in order, its probability in every test row. */
  byLabel: Map<string, Float64Array>;
  caveats: string[];
}

export function labelColumns(classes: string[], columns: Float64Array[]): Map<string, Float64Array> {
  return new Map(columns.map((column, position) => [classes[position] ?? "", column]));
}

/** Learns from the train half and predicts the test half. It is never given the test labels. */
export interface Estimator {
  regress(trainTruth: Float64Array): Promise<Quantities>;
  classify(classes: string[]): Promise<Probabilities>;
}
