import type { Design } from "./design.ts";
import type { Expansion, Loss } from "./losses.ts";
import { addScaled, dot, norm } from "./vector.ts";

/** The loss is a sum over rows, so the gradient that counts as zero grows with their number. */
const GRADIENT_TOLERANCE_PER_ROW = 1e-11;
const MAX_NEWTON_STEPS = 100;
const MAX_CONJUGATE_STEPS = 1000;
const MIN_STEP = 2 ** -30;
const SUFFICIENT_DECREASE = 1e-4;
/** Near the minimum a good step changes the objective by less than its rounding error, and must still be taken. */
const ROUNDING = 1e-11;

export interface Fit {
  /** For each output, its intercept and then a weight per column. */
  weights: Float64Array;
  converged: boolean;
}

interface Point {
  weights: Float64Array;
  objective: number;
  loss: Expansion;
}

/**
 * Minimises loss(X · w) + ‖w‖² / 2, intercepts unpenalised: scikit-learn's objective at C = 1 or alpha = 1.
 * This is Newton-CG (Nocedal and Wright, algorithm 7.1). It never forms the Hessian, whose size is the square of
 * columns × classes, and whose factorisation could not be interrupted.
 */
export async function minimise(design: Design, loss: Loss): Promise<Fit> {
  const diagonal = (await design.squaredNorms()).map((squared) => squared + 1);
  let point = await pointAt(design, loss, new Float64Array(design.width * loss.outputs));
  for (let step = 0; step < MAX_NEWTON_STEPS; step++) {
    const gradient = addScaled(await design.transposedTimes(point.loss.gradient), 1, penalised(design, point.weights));
    if (norm(gradient) <= GRADIENT_TOLERANCE_PER_ROW * design.rows) return { weights: point.weights, converged: true };
    const direction = await newtonDirection(design, point.loss, gradient, diagonal);
    const next = await searchLine(design, loss, point, direction, dot(gradient, direction));
    if (!next) break;
    point = next;
  }
  return { weights: point.weights, converged: false };
}

function penalised(design: Design, weights: Float64Array): Float64Array {
  return weights.map((weight, i) => (i % design.width === 0 ? 0 : weight));
}

async function pointAt(design: Design, loss: Loss, weights: Float64Array): Promise<Point> {
  const expansion = loss.at(await design.times(weights));
  return { weights, objective: expansion.value + norm(penalised(design, weights)) ** 2 / 2, loss: expansion };
}

/** Solves H · direction = −gradient by conjugate gradients, more exactly as the minimum nears. */
async function newtonDirection(
  design: Design,
  loss: Expansion,
  gradient: Float64Array,
  diagonal: Float64Array,
): Promise<Float64Array> {
  const precondition = (values: Float64Array): Float64Array =>
    values.map((value, i) => value / (diagonal[i % design.width] ?? 1));
  const tolerance = Math.max(
    Math.min(0.1, Math.sqrt(norm(gradient) / design.rows)) * norm(gradient),
    (GRADIENT_TOLERANCE_PER_ROW * design.rows) / 2,
  );

  const direction = new Float64Array(gradient.length);
  const residual = gradient.map((value) => -value);
  let search = precondition(residual);
  let size = dot(residual, search);
  for (let step = 0; step < MAX_CONJUGATE_STEPS && norm(residual) > tolerance; step++) {
    const curved = await design.transposedTimes(loss.curve(await design.times(search)));
    addScaled(curved, 1, penalised(design, search));
    const curvature = dot(search, curved);
    if (curvature <= 0) break;
    addScaled(direction, size / curvature, search);
    addScaled(residual, -size / curvature, curved);

    const preconditioned = precondition(residual);
    const nextSize = dot(residual, preconditioned);
    search = addScaled(preconditioned, nextSize / size, search);
    size = nextSize;
  }
  return direction;
}

/** Halves the step until it lowers the objective enough (Armijo's rule). */
async function searchLine(
  design: Design,
  loss: Loss,
  from: Point,
  direction: Float64Array,
  slope: number,
): Promise<Point | undefined> {
  for (let step = 1; step >= MIN_STEP; step /= 2) {
    const point = await pointAt(design, loss, addScaled(from.weights.slice(), step, direction));
    if (point.objective <= from.objective * (1 + ROUNDING) + SUFFICIENT_DECREASE * step * slope) return point;
  }
  return undefined;
}
