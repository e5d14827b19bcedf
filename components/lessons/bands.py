"""What does a band promise?"""

import numpy as np

from rootunroot.plot.theme import Figure, Theme, ribbon
from rootunroot.teaching.densities import TWO_HUMPS
from rootunroot.teaching.root_talk import band_trial

from .lesson import Choice, Lesson, Picture, Values, counts_choice, line, panels

_A_BATCH = 5


def _draw(v: Values, theme: Theme) -> Picture:
    trials = [
        band_trial(v["n"], v["level"], v["seed"], number) for number in range(_A_BATCH * v["done"])
    ]
    x, kinds = trials[0].x, list(trials[0].holds)
    held = {kind: np.array([trial.holds[kind] for trial in trials]) for kind in kinds}
    pile = np.array([np.append(trial.curve, np.nan) for trial in trials[-40:]])
    samples = [
        *ribbon({"x": x.copy()}, *trials[-1].edges[v["kind"]], theme.fit, 0.22),
        line(
            "Recent estimates",
            np.tile(np.append(x, np.nan), len(pile)),
            pile.ravel(),
            theme.data,
            0.5,
        ),
        line("Truth", x, TWO_HUMPS.pdf(x), theme.ink, 2.5),
    ]
    count = np.arange(1.0, len(trials) + 1)
    running = [
        line(kind.capitalize(), count, np.cumsum(held[kind].all(axis=1)) / count, colour)
        for kind, colour in zip(kinds, (theme.contrast, theme.fit), strict=True)
    ]
    plots = ("The latest band", samples), ("Whole curve held", running)
    says = (
        f"Of {len(trials)} samples, the whole curve lay in "
        f"{held['simultaneous'].all(axis=1).sum()} simultaneous bands and "
        f"{held['pointwise'].all(axis=1).sum()} pointwise ones. At a typical single point, the "
        "pointwise band held it "
        f"{np.median(held['pointwise'].mean(axis=0)):.0%} of the time."
    )
    axes: Figure = {
        "xaxis2": {"range": [0, _A_BATCH * LESSON.batches]},
        "yaxis2": {"range": [0, 1.02], "tickformat": ".0%"},
        "yaxis": {"range": [0, 2.8]},
    }
    return Picture(
        panels(theme, *plots, columns=2, **axes),
        says,
        {"example": "two-humps", "n": v["n"], "smoother": "spline", "band": v["kind"]},
    )


LESSON = Lesson(
    "bands",
    "What does a band promise?",
    r"""
A pointwise band is right at each point, taken alone. But a curve has many places to slip out.
To hold all of it, the multiplier $c$ must grow with the length $L$ of the fit's path:

$$
2\big(1 - \Phi(c)\big) + \frac L\pi e^{-c^2/2} = \alpha
$$

A smoother also flattens peaks, so the simultaneous band is centred on a fit with less bias.
""",
    "Raise the sample size. Does the pointwise band do any better?",
    {
        "kind": Choice(
            "Band shown", {"pointwise": "Pointwise", "simultaneous": "Simultaneous"}, "pointwise"
        ),
        "n": counts_choice("Points", (1000, 5000, 25_000), 5000),
        "level": Choice("Confidence", {0.8: "80%", 0.95: "95%", 0.99: "99%"}, 0.95),
    },
    _draw,
    batches=30,
)
