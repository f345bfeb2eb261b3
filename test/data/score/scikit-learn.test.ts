import { describe, expect, it } from "vitest";
import type { FrameColumn } from "../../../lib/data/score/frame.ts";
import { score, taskOf } from "../../../lib/data/score/index.ts";
import { linearEstimator } from "../../../lib/data/score/linear.ts";
import { paceWithin } from "../../../lib/data/score/pace.ts";
import { classesOf, quantitiesOf } from "../../../lib/data/score/target.ts";
import { SCORE_FIELDS } from "../../../lib/protocol/score-fields.ts";
import figures from "../../fixtures/scores/scikit-learn.json" with { type: "json" };
import { LIMITS, predicting, request } from "./requests.ts";

const closeTo = (fields: object, digits: number) =>
  Object.fromEntries(Object.entries(fields).map(([name, figure]) => [name, expect.closeTo(figure, digits)]));

describe(`scikit-learn ${figures.scikitLearn}`, () => {
  it.each(figures.metrics)("has the same metrics to 1e-9 for $name", async ({ truth, predictions, fields }) => {
    const outcome = await score(predicting(predictions, truth, truth), LIMITS);
    expect(outcome).toMatchObject({ type: "scored", fields: closeTo(fields, 9) });
    if (outcome.type === "scored") expect(Object.keys(outcome.fields)).toEqual(SCORE_FIELDS[outcome.task]);
  });

  describe.each(figures.linear.fits)("fitted to $name", ({ target, predicted, fields }) => {
    const given = request(figures.linear.columns as FrameColumn[], target, figures.linear.trainRows);

    it("makes the same predictions as linear, to 1e-7", async () => {
      const train = { features: given.train, target: given.trainTarget };
      const estimator = linearEstimator(train, given.test, paceWithin(LIMITS));
      const columns =
        taskOf(train.target) === "regression"
          ? [(await estimator.regress(quantitiesOf(train.target))).values]
          : [...(await estimator.classify(classesOf(train.target))).byLabel.values()];
      expect(columns.flatMap((values) => [...values])).toEqual(predicted.map((value) => expect.closeTo(value, 7)));
    });

    it("gets the same score as linear, which says what it did to the columns", async () => {
      expect(await score(given, LIMITS)).toMatchObject({
        fields: closeTo(fields, 7),
        caveats: [
          `Blanks were filled with the train half's mean in "gappy"`,
          `Blanks were treated as a category in "ward"`,
          `Categories that the train half lacks were ignored in "ward"`,
          `Columns that don't vary in the train half were dropped: "constant"`,
        ],
      });
    });
  });
});
