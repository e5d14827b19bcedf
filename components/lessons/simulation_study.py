"""Which weights win?"""

import numpy as np

from rootunroot.core.weights import NAMED_EXPONENTS
from rootunroot.plot.smooth import colour_of
from rootunroot.plot.theme import Theme
from rootunroot.teaching.design_talk import REPLICATES_A_BATCH, study_batch

from .lesson import Choice, Lesson, Picture, Values, panels

_SIZES = (50, 200, 800)


def _draw(v: Values, theme: Theme) -> Picture:
    boxes, medians = [], {}
    for name in NAMED_EXPONENTS:
        logs = np.log(
            [
                np.concatenate(
                    [study_batch(v["curve"], n, v["seed"], b)[name] for b in range(v["done"])]
                )
                for n in _SIZES
            ]
        )
        summary = np.quantile(logs, [0.01, 0.25, 0.5, 0.75, 0.99], axis=1).tolist()
        parts = dict(zip(("lowerfence", "q1", "median", "q3", "upperfence"), summary, strict=True))
        boxes.append(
            {
                "type": "box",
                "name": name.capitalize(),
                "x": [f"n = {n}" for n in _SIZES],
                **parts,
                "marker": {"color": colour_of(name, theme)},
            }
        )
        medians[name] = summary[2]
    winners = [min(medians, key=lambda name: medians[name][i]) for i in range(len(_SIZES))]
    best = ", ".join(f"{name} at n = {n}" for name, n in zip(winners, _SIZES, strict=True))
    figure = panels(theme, ("Log of the integrated absolute error", boxes), boxmode="group")
    return Picture(
        figure,
        f"After {REPLICATES_A_BATCH * v['done']:,} replicates, the lowest median is: {best}. "
        "Whiskers hold 98%.",
    )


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
    "Switch curves. Inverse weights help with a sparse middle, and are hazardous at a sparse edge.",
    {"curve": Choice("Curve", {"root": "Sparse edge", "bump": "Sparse middle"}, "root")},
    _draw,
    batches=1000 // REPLICATES_A_BATCH,
)
