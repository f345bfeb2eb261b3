import { runScript } from "../script/run.ts";
import type { Interpreter, Limits } from "../workspace/engine.ts";
import type { Estimator } from "./estimator.ts";
import { ScoreFailure } from "./failure.ts";
import { type Frame, type Row, rowAt } from "./frame.ts";
import type { Pace } from "./pace.ts";
import { readProbabilities, readQuantities } from "./predictions.ts";
import type { Half } from "./target.ts";

/** A double is at most 25 characters of JSON; the rest is for its punctuation. */
const BYTES_PER_NUMBER = 32;
/** Slack, so that a result of the wrong shape gets a specific error rather than a size error. */
const SPARE_BYTES = 2 * 1024 * 1024;

export interface Script {
  code: string;
  interpreter?: Interpreter;
  argument: object;
  limits: Limits;
}

export function scriptEstimator(script: Script, train: Half, test: Frame, pace: Pace): Estimator {
  async function predict(bytesPerRow: number): Promise<unknown> {
    const argument = {
      ...script.argument,
      train: await pacedRows({ ...train.features, columns: [...train.features.columns, train.target] }, pace),
      test: await pacedRows(test, pace),
      target: train.target.name,
    };
    const maxResultBytes = SPARE_BYTES + test.rows * bytesPerRow;
    const outcome = await (script.interpreter ?? runScript)(script.code, argument, {
      ...script.limits,
      maxResultBytes,
    });
    if (outcome.type === "aborted") throw script.limits.signal.reason;
    if (outcome.type === "error") throw new ScoreFailure(outcome.code, outcome.message);
    return outcome.value;
  }

  return {
    regress: async () => readQuantities(await predict(BYTES_PER_NUMBER), test.rows),
    classify: async (classes) => {
      const bytesPerRow = Buffer.byteLength(JSON.stringify(classes)) + classes.length * BYTES_PER_NUMBER;
      return readProbabilities(await predict(bytesPerRow), test.rows, classes);
    },
  };
}

async function pacedRows(frame: Frame, pace: Pace): Promise<Row[]> {
  const rows: Row[] = [];
  for (let index = 0; index < frame.rows; index++) {
    rows.push(rowAt(frame, index));
    if (index % 200 === 0) await pace();
  }
  return rows;
}
