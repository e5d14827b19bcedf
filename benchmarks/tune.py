"""The constants in smoothers/mixture/members.py, fitted on the tuning shapes alone"""

from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from rootunroot.core.density.estimate import scatter_points
from rootunroot.core.smoothers.mixture import Simplified
from rootunroot.core.smoothers.mixture.members import MEMBERS, fit_members, misfit_and_df
from rootunroot.core.smoothers.spline import Spline

from .measure import print_table
from .peers import POINTS, kdepy
from .shapes import TUNING, random_shape, textbook_shape

_REPEATS = 12
_RANDOM_SHAPES = 700
_RULED_OUT = 1e4
_AVERSION_TO_LOSING = 0.4


def trials(seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """At each size: the members' misfits and df, and their errors' products over KDEpy's."""
    rng, named = np.random.default_rng(seed), list(TUNING.values())
    drawn = random_shape if seed % 7 else textbook_shape
    density = named[seed % len(named)] if seed < _REPEATS * len(named) else drawn(rng)
    truth, results = density.pdf(POINTS), []
    for n in (500, 5000, 50_000):
        x = density.sample(n, rng)
        scatter = scatter_points(x, (0, 1), "auto", periodic=False, finer=True)
        problem = Simplified(scatter, Spline().smooth(scatter)).problem
        found = fit_members(problem)
        guesses = [found.get(member, problem.pilot) for member in MEMBERS]
        centers = scatter.data.axis.centers(len(scatter))
        errors = np.array(
            [np.interp(POINTS, centers, g.rate / g.rate.mean()) - truth for g in guesses]
        )
        summary = np.array([misfit_and_df(problem, guess) for guess in guesses])
        summary[[member not in found for member in MEMBERS], 0] += _RULED_OUT
        results.append(
            (summary - [summary[0, 0], 0], errors @ errors.T / np.sum((kdepy(x) - truth) ** 2))
        )
    return results


def main() -> None:
    with ProcessPoolExecutor() as pool:
        batches = pool.map(trials, range(_REPEATS * len(TUNING) + _RANDOM_SHAPES), chunksize=8)
        summaries, products = map(
            np.array, zip(*(trial for batch in batches for trial in batch), strict=True)
        )

    def errors(constants: np.ndarray) -> np.ndarray:
        head_starts, costs = constants[1:].reshape(2, -1)
        risks = summaries[..., 0] + costs * summaries[..., 1]
        weights = softmax(head_starts - constants[0] * risks, axis=1)
        return np.einsum("na,nab,nb->n", weights, products, weights)

    start = np.array([0.5, *[0.0] * len(MEMBERS), *[2.0] * len(MEMBERS)])

    def loss(constants: np.ndarray) -> float:
        relative = errors(constants)
        losing = np.where(relative < 1.5, relative**2, 3 * relative - 2.25)
        return np.mean(np.log(relative) + _AVERSION_TO_LOSING * losing) + 2e-4 * np.sum(
            (constants - start) ** 2
        )

    best = minimize(loss, start, method="L-BFGS-B").x
    rows = zip(MEMBERS, *best[1:].reshape(2, -1), strict=True)
    print_table(
        ["member", "head start", "cost per df"],
        ([m.name, f"{a:.1f}", f"{b:.2f}"] for m, a, b in rows),
    )
    print(f"\nSharpness {best[0]:.2f}; {np.exp(-np.log(errors(best)).mean()):.2f} times KDEpy")
