"""Why do densities need so much data?"""

from rootunroot.analysis.examples import EXAMPLES
from rootunroot.core.density.estimate import estimate
from rootunroot.plot.theme import Theme
from rootunroot.teaching.densities import DONOHO_JOHNSTONE
from rootunroot.teaching.root_talk import difficulty, regression_sample

from .lesson import Choice, Lesson, Picture, Slide, Values, counts_choice, dots, line, panels


def _draw(v: Values, theme: Theme) -> Picture:
    density, n = DONOHO_JOHNSTONE[v["signal"]], v["n"]
    _, y = regression_sample(density, n, v["snr"], v["seed"])
    fit = estimate(EXAMPLES[v["signal"]].make(n, v["seed"])["x"], (0, 1), 256, "spline")
    centers, truth = fit.centers, line("", fit.grid, density.pdf(fit.grid), theme.ink, 1.5)
    regression = [dots("", centers, y.reshape(256, -1).mean(axis=1), theme.fit, 4), truth]
    histogram = [dots("", centers, fit.counts * 256 / n, theme.fit, 4), truth]
    plots = (
        ("Regression means", regression),
        ("Histogram", histogram),
    )
    hard, easy = difficulty(density, n, v["snr"])
    says = (
        f"Both show {n:,} points in 256 bins. 100 times the index is {100 * hard:.2f} for the "
        f"density and {100 * easy:.3f} for the regression: {hard / easy:.0f} times harder."
    )
    return Picture(
        panels(theme, *plots, columns=2, yaxis2={"matches": "y"}),
        says,
        {"example": v["signal"], "n": n},
    )


LESSON = Lesson(
    "why-densities-are-hard",
    "Why do densities need so much data?",
    r"""
A regression point tells you the curve's height. A sampled point only tells you that the height
there is not zero. Brown's difficulty index is noise over signal:

$$
\frac{1}{\mathrm{SNR}\,\sqrt n} \quad\text{against}\quad \frac{1}{\mathrm{sd}\big(\sqrt
f\big)\,\sqrt n}
$$

Well-known wavelet examples use a signal-to-noise ratio of 7. A density has no such dial.
""",
    "Lower the signal-to-noise ratio until the two pictures look alike.",
    {
        "signal": Choice("Curve", {"heavisine": "Heavisine", "blocks": "Blocks"}, "heavisine"),
        "n": counts_choice("Points", (1024, 4096, 65_536), 4096),
        "snr": Slide("Signal to noise", 0.2, 7, 0.1, 7),
    },
    _draw,
)
