"""Which weights win?"""

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.core.weights import NAMED_EXPONENTS
from rootunroot.plot.smooth import colour_of
from rootunroot.plot.theme import Figure, Theme
from rootunroot.teaching.design_talk import REPLICATES_A_BATCH, study_batch

from .drawing import panels
from .lesson import Choice, Lesson, Picture, Values

_SIZES = (50, 200, 800)
_REPLICATES = 1000  # As in the talk.
_QUANTILES = {"lowerfence": 0.01, "q1": 0.25, "median": 0.5, "q3": 0.75, "upperfence": 0.99}


def _errors(v: Values, weights: str) -> Floats:
    """A row for each size, and a column for each replicate so far."""
    rows = [
        [study_batch(v["curve"], n, v["seed"], batch)[weights] for batch in range(v["done"])]
        for n in _SIZES
    ]
    return np.reshape(rows, (len(_SIZES), -1))


def _boxes(weights: str, errors: Floats, theme: Theme) -> Figure:
    parts = {
        part: np.quantile(np.log(errors), share, axis=1).tolist()
        for part, share in _QUANTILES.items()
    }
    return {
        "type": "box",
        "name": weights.capitalize(),
        "x": [f"n = {n}" for n in _SIZES],
        "marker": {"color": colour_of(weights, theme)},
        **parts,
    }


def _draw(v: Values, theme: Theme) -> Picture:
    errors = {weights: _errors(v, weights) for weights in NAMED_EXPONENTS}
    boxes = [_boxes(weights, own, theme) for weights, own in errors.items()]
    figure = panels(theme, ("Log of the integrated absolute error", boxes), boxmode="group")
    rows = [
        f"After {REPLICATES_A_BATCH * v['done']:,} replicates. Whiskers hold 98%.\n",
        f"| Median error, against none | {' | '.join(f'n = {n}' for n in _SIZES)} |",
        "|---|---|---|---|",
    ]
    for weights in ("robust", "inverse"):
        changes = np.median(errors[weights], axis=1) / np.median(errors["none"], axis=1) - 1
        rows.append(f"| {weights.capitalize()} | {' | '.join(f'{c:+.1%}' for c in changes)} |")
    return Picture(figure, "\n".join(rows))


LESSON = Lesson(
    "simulation-study",
    "Which weights win?",
    r"""
Einbeck tried two curves. The first, $\sqrt x$, is observed ever more thinly toward its right
edge. The second, $x + 2e^{-x^2}$, is observed thinly in its middle. Each local linear fit is
scored by

$$
\mathrm{IAE} = \int \lvert \hat m(x) - m(x) \rvert \, dx
$$

No weighting wins everywhere, and more data does not settle it. In doubt, use none.
""",
    "Switch curves. Inverse weights do worst at a sparse edge, at every size. In a sparse middle "
    "they help a little, while n is small.",
    {"curve": Choice("Curve", {"root": "Sparse edge", "bump": "Sparse middle"}, "root")},
    _draw,
    batches=_REPLICATES // REPLICATES_A_BATCH,
)
