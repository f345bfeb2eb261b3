import type { Pace } from "./pace.ts";
import { addScaled, dot, split } from "./vector.ts";

/** Adjacent columns of a design matrix, X. */
export interface Block {
  width: number;
  /** scores += X · weights */
  addProduct(weights: Float64Array, scores: Float64Array): void;
  /** Xᵀ · perRow */
  transposedProduct(perRow: Float64Array): ArrayLike<number>;
  squaredNorms(): ArrayLike<number>;
}

export function denseBlock(values: Float64Array): Block {
  return {
    width: 1,
    addProduct: (weights, scores) => addScaled(scores, weights[0] ?? 0, values),
    transposedProduct: (perRow) => [dot(values, perRow)],
    squaredNorms: () => [dot(values, values)],
  };
}

/** One-hot columns, stored as the position of each row's 1. The position `width` stands for a row of zeros. */
export function oneHotBlock(positions: Uint8Array, width: number): Block {
  function transposedProduct(perRow: Float64Array): Float64Array {
    const totals = new Float64Array(width + 1);
    for (let row = 0; row < positions.length; row++) {
      const position = positions[row] ?? width;
      totals[position] = (totals[position] ?? 0) + (perRow[row] ?? 0);
    }
    return totals.subarray(0, width);
  }
  return {
    width,
    addProduct(weights: Float64Array, scores: Float64Array): void {
      for (let row = 0; row < positions.length; row++) {
        scores[row] = (scores[row] ?? 0) + (weights[positions[row] ?? width] ?? 0);
      }
    },
    transposedProduct,
    squaredNorms: () => transposedProduct(new Float64Array(positions.length).fill(1)),
  };
}

/**
 * A design matrix whose first column is the intercept's. It is only ever multiplied, a block at a time, so categories
 * are never expanded and the event loop is never held for long. Products take several vectors, laid end to end.
 */
export class Design {
  readonly rows: number;
  readonly width: number;
  readonly #blocks: { block: Block; start: number }[] = [];
  readonly #pace: Pace;

  constructor(features: Block[], rows: number, pace: Pace) {
    let width = 0;
    for (const block of [denseBlock(new Float64Array(rows).fill(1)), ...features]) {
      this.#blocks.push({ block, start: width });
      width += block.width;
    }
    this.rows = rows;
    this.width = width;
    this.#pace = pace;
  }

  async times(weights: Float64Array): Promise<Float64Array> {
    const product = new Float64Array((weights.length / this.width) * this.rows);
    for (const [output, scores] of split(product, this.rows).entries()) {
      for (const { block, start } of this.#blocks) {
        const first = output * this.width + start;
        block.addProduct(weights.subarray(first, first + block.width), scores);
        await this.#pace();
      }
    }
    return product;
  }

  async transposedTimes(perRow: Float64Array): Promise<Float64Array> {
    const product = new Float64Array((perRow.length / this.rows) * this.width);
    for (const [output, values] of split(perRow, this.rows).entries()) {
      for (const { block, start } of this.#blocks) {
        product.set(block.transposedProduct(values), output * this.width + start);
        await this.#pace();
      }
    }
    return product;
  }

  async squaredNorms(): Promise<Float64Array> {
    const norms = new Float64Array(this.width);
    for (const { block, start } of this.#blocks) {
      norms.set(block.squaredNorms(), start);
      await this.#pace();
    }
    return norms;
  }
}
