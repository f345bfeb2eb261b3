import type { Cell } from "./cells.ts";
import { digamma, trigamma } from "./distributions.ts";
import { type Fit, LINKS, linkedMeans } from "./fit.ts";
import { listed, NotEstimable } from "./request.ts";
import { bisect } from "./roots.ts";
import type { Family } from "./schema.ts";
import { deviations, mean, sum } from "./vectors.ts";

type Group = { label: string; values: number[]; n: number; mean: number; squares: number };

export function fitReplicates(family: Family, cells: Cell[]): Fit {
  const groups = cells.map(
    ({ label, values }): Group => ({
      label,
      values,
      n: values.length,
      mean: mean(values),
      squares: deviations(values, 2),
    }),
  );
  const total = (of: (group: Group) => number): number => sum(groups.map(of));
  const residualDf = total(({ n }) => n - 1);
  if (residualDf === 0) {
    throw new NotEstimable("each cell has a single replicate, so nothing measures the noise. Add replicates.");
  }
  const noiselessP = separationP(Math.min(...groups.map(({ n }) => n)));
  const isConstant = total(({ squares }) => squares) === 0;
  if (family === "beta" && !isConstant) return { ...fitBeta(groups), noiselessP };

  // Otherwise the fitted mean of a cell is its sample mean.
  const link = LINKS[family];
  const eta = linkedMeans(
    link,
    groups.map((group) => group.mean),
    cells,
  );
  const fit = (variance: (group: Group) => number, notes: string[] = []): Fit => ({
    link,
    eta,
    variances: Float64Array.from(groups, variance),
    loadings: [],
    residualDf: family === "gaussian" ? residualDf : Infinity,
    noiselessP,
    notes,
  });
  if (isConstant || family === "beta") return fit(() => 0);
  switch (family) {
    case "gaussian": {
      const variance = total(({ squares }) => squares) / residualDf;
      return fit(({ n }) => variance / n);
    }
    case "gamma": {
      const dispersion = total((group) => group.squares / group.mean ** 2) / residualDf;
      return fit(({ n }) => dispersion / n);
    }
    case "poisson": {
      const flat = groups.filter(({ squares }) => squares === 0).map(({ label }) => label);
      const note = `Nothing varies within ${listed(flat)}; robust errors take that as exact, so intervals may be too narrow.`;
      return fit((group) => group.squares / (group.n * group.mean) ** 2, flat.length > 0 ? [note] : []);
    }
    case "negbin": {
      const spread = total((group) => group.squares - group.n * group.mean) > 0;
      const alpha = spread ? negbinDispersion(groups) : 0;
      const note = "The counts vary no more than Poisson counts do, so the negative binomial's dispersion is 0.";
      // At the maximum, the observed information between a cell's mean and the dispersion is exactly 0.
      return fit((group) => (1 / group.mean + alpha) / group.n, spread ? [] : [note]);
    }
  }
}

/** Fisher's exact test of two cells of this size that share no value: 2 / C(2n, n). */
function separationP(n: number): number {
  let p = 2;
  for (let k = 1; k <= n; k++) p *= k / (n + k);
  return p;
}

function negbinDispersion(groups: Group[]): number {
  const score = (logSize: number): number => {
    const size = Math.exp(logSize);
    let total = 0;
    for (const group of groups) {
      const expected = digamma(size) + Math.log1p(group.mean / size);
      for (const value of group.values) total += digamma(value + size) - expected;
    }
    return total;
  };
  return Math.exp(-bisect(score, -20, 35));
}

// Above a precision of e^25, the score is lost in rounding error.
const MAX_LOG_PRECISION = 25;

/** For a fixed precision, each cell's mean is solved separately. The precision is the profile score's root. */
function fitBeta(groups: Group[]): Omit<Fit, "noiselessP"> {
  const link = LINKS.beta;
  const logs = groups.map(({ n, values }) => ({
    n,
    logY: mean(values.map(Math.log)),
    logRest: mean(values.map((value) => Math.log1p(-value))),
  }));
  const given = (phi: number): ((typeof logs)[number] & { eta: number; mu: number; rest: number })[] =>
    logs.map((cell) => {
      const score = (eta: number): number =>
        cell.logY - cell.logRest - digamma(link.invert(eta) * phi) + digamma(link.invert(-eta) * phi);
      const eta = bisect(score, -40, 40);
      return { ...cell, eta, mu: link.invert(eta), rest: link.invert(-eta) };
    });
  const profileScore = (logPhi: number): number => {
    const phi = Math.exp(logPhi);
    return sum(
      given(phi).map(
        ({ n, mu, rest, logY, logRest }) =>
          n * (digamma(phi) + mu * (logY - digamma(mu * phi)) + rest * (logRest - digamma(rest * phi))),
      ),
    );
  };
  const logPhi = bisect(profileScore, -10, MAX_LOG_PRECISION);
  const phi = Math.exp(logPhi);

  // The information is diagonal but for the precision's row and column, so its inverse is a diagonal plus one loading.
  const cells = given(phi).map(({ n, eta, mu, rest }) => {
    const [a, b] = [trigamma(mu * phi), trigamma(rest * phi)];
    const own = n * (phi * mu * rest) ** 2 * (a + b);
    const cross = n * phi * mu * rest * (mu * a - rest * b);
    return { eta, own, cross, precision: n * ((a * b) / (a + b) - trigamma(phi)) };
  });
  const precision = sum(cells.map((cell) => cell.precision));
  if (logPhi > MAX_LOG_PRECISION - 0.01 || !(precision > 0)) {
    throw new NotEstimable("the beta fit did not converge, as the values barely vary. Try the gaussian family.");
  }
  return {
    link,
    eta: Float64Array.from(cells, ({ eta }) => eta),
    variances: Float64Array.from(cells, ({ own }) => 1 / own),
    loadings: [Float64Array.from(cells, ({ own, cross }) => cross / own / Math.sqrt(precision))],
    residualDf: Infinity,
    notes: [],
  };
}
