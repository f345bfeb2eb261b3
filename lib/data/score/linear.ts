import { type Estimator, labelColumns, type Probabilities, type Quantities } from "./estimator.ts";
import { ScoreFailure } from "./failure.ts";
import { encodeFeatures } from "./features.ts";
import type { Frame } from "./frame.ts";
import { type Loss, logisticLoss, logSoftmax, multinomialLoss, sigmoid, squaredLoss } from "./losses.ts";
import { minimise } from "./newton.ts";
import type { Pace } from "./pace.ts";
import type { Half } from "./target.ts";
import { mean, norm, split } from "./vector.ts";

/** A fit holds about eight vectors of rows × classes doubles: 640 MB at this size. */
const MAX_ROWS_TIMES_CLASSES = 10_000_000;

/** Ridge or logistic regression, as scikit-learn's `Ridge()` and `LogisticRegression()` define them. */
export function linearEstimator(train: Half, test: Frame, pace: Pace): Estimator {
  async function testScores(loss: Loss): Promise<Quantities> {
    const features = await encodeFeatures(train.features, test, pace);
    const { weights, converged } = await minimise(features.train, loss);
    const caveats = converged ? [] : ["The fit stopped before it converged, so the score is approximate"];
    return { values: await features.test.times(weights), caveats: [...features.caveats, ...caveats] };
  }

  return {
    /** Ridge is linear in its target, so standardising that changes nothing but lets one tolerance suit any unit. */
    async regress(truth: Float64Array): Promise<Quantities> {
      const centre = mean(truth);
      const deviations = truth.map((value) => value - centre);
      const scale = norm(deviations) / Math.sqrt(truth.length) || 1;
      const { values, caveats } = await testScores(squaredLoss(deviations.map((value) => value / scale)));
      return { values: values.map((value) => value * scale + centre), caveats };
    },

    async classify(classes: string[]): Promise<Probabilities> {
      const positions = new Map(classes.map((label, position) => [label, position]));
      const truth = train.target.values.map((label) => positions.get(String(label)) ?? 0);
      if (classes.length === 2) {
        const { values, caveats } = await testScores(logisticLoss(truth));
        return {
          byLabel: labelColumns(classes, [values.map((score) => sigmoid(-score)), values.map(sigmoid)]),
          caveats,
        };
      }
      const rows = truth.length + test.rows;
      if (rows * classes.length > MAX_ROWS_TIMES_CLASSES) {
        const limit = `linear takes at most ${MAX_ROWS_TIMES_CLASSES} rows × classes`;
        throw new ScoreFailure("not_scorable", `${limit}, and this table has ${rows} × ${classes.length}`);
      }
      const { values, caveats } = await testScores(multinomialLoss(truth, classes.length));
      return { byLabel: labelColumns(classes, split(logSoftmax(values, test.rows).map(Math.exp), test.rows)), caveats };
    },
  };
}
