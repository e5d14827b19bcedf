"""Can it find a jump?"""

import numpy as np

from rootunroot.analysis.examples import EXAMPLES
from rootunroot.core.density.estimate import estimate
from rootunroot.core.smoothers.wavelet import Wavelet
from rootunroot.plot.theme import Theme
from rootunroot.teaching.densities import DONOHO_JOHNSTONE, midpoints

from .drawing import line, panels
from .lesson import Choice, Lesson, Picture, Values, counts_choice

_WAVELET = {"heavisine": "sym10", "blocks": "sym8"}  # The talk's choices.
_RULES = {"invariant": "Invariant", "neighblock": "NeighBlock", "blockjs": "BlockJS"}
_PLACES = midpoints(1024)  # The same for any number of bins, so that errors can be compared.


def _draw(v: Values, theme: Theme) -> Picture:
    x = EXAMPLES[v["signal"]].make(v["n"], v["seed"])["x"]
    wavelet = _WAVELET[v["signal"]]
    truth = DONOHO_JOHNSTONE[v["signal"]].pdf(_PLACES)
    shrunk, linear = (
        estimate(x, (0, 1), v["bins"], smoother).pdf(_PLACES)
        for smoother in (Wavelet(wavelet, v["rule"]), "local-polynomial")
    )
    curves = [
        line("Truth", _PLACES, truth, theme.ink, 2.5),
        line("Local linear", _PLACES, linear, theme.contrast, 1.3),
        line("Wavelet", _PLACES, shrunk, theme.fit, 1.6),
    ]
    # Both curves hug the truth, so only their errors' running sums show where each one loses.
    shrunk_error, linear_error = (
        np.cumsum((curve - truth) ** 2) / len(_PLACES) for curve in (shrunk, linear)
    )
    errors = [
        line("", _PLACES, linear_error, theme.contrast),
        line("", _PLACES, shrunk_error, theme.fit),
    ]
    plots = (v["signal"].capitalize(), curves), ("Squared error, summed from the left", errors)
    says = (
        f"Squared error: {shrunk_error[-1]:.5f} for the wavelet, {linear_error[-1]:.5f} for the "
        "local linear fit."
    )
    link = {
        "example": v["signal"],
        "n": v["n"],
        "bins": v["bins"],
        "smoother": "wavelet",
        "wavelet": wavelet,
        "rule": v["rule"],
    }
    figure = panels(theme, *plots, heights=(2, 1), yaxis2={"exponentformat": "none"})
    return Picture(figure, says, link)


LESSON = Lesson(
    "wavelets",
    "Can it find a jump?",
    r"""
Equally noisy roots suit wavelets. A block of $L$ coefficients with sum of squares $S^2$ is
multiplied by

$$
\big(1 - \lambda L\sigma^2 / S^2\big)_+
$$

so noise goes and jumps stay. The talk's two rules, with $\lambda = 4.505$, usually lose to a local
linear fit. At 50,000 points the shift-invariant rule usually wins.
""",
    "Choose Blocks, where that rule wins clearly. Then cut the bins to 512, or the points to "
    "6,000. The points matter more.",
    {
        "signal": Choice("Density", {"heavisine": "Heavisine", "blocks": "Blocks"}, "heavisine"),
        "n": counts_choice("Points", (6000, 50_000), 50_000),
        "bins": counts_choice("Bins", (512, 1024, 4096), 4096),
        "rule": Choice("Rule", _RULES, "invariant"),
    },
    _draw,
)
