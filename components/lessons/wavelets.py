"""Can it find a jump?"""

from rootunroot.analysis.examples import EXAMPLES
from rootunroot.core.density.estimate import estimate
from rootunroot.core.smoothers.wavelet import Wavelet
from rootunroot.plot.theme import Theme
from rootunroot.teaching.densities import DONOHO_JOHNSTONE

from .lesson import Choice, Lesson, Picture, Values, counts_choice, line, panels

_WAVELET = {"heavisine": "sym10", "blocks": "sym8"}


def _draw(v: Values, theme: Theme) -> Picture:
    x, wavelet = EXAMPLES[v["signal"]].make(v["n"], v["seed"])["x"], _WAVELET[v["signal"]]
    fits = [
        estimate(x, (0, 1), v["bins"], smoother)
        for smoother in (Wavelet(wavelet, v["rule"]), "local-polynomial")
    ]
    t = fits[0].centers[:: max(1, v["bins"] // 1024)]
    truth, curves = DONOHO_JOHNSTONE[v["signal"]].pdf(t), [fit.pdf(t) for fit in fits]
    traces = [
        line("Truth", t, truth, theme.ink, 2.5),
        line("Local linear", t, curves[1], theme.contrast, 1.3),
        line("Wavelet", t, curves[0], theme.fit, 1.6),
    ]
    errors = [((curve - truth) ** 2).mean() for curve in curves]
    says = (
        f"Squared error: {errors[0]:.4f} for the wavelet, {errors[1]:.4f} for the local linear fit."
    )
    link = {
        "example": v["signal"],
        "n": v["n"],
        "bins": v["bins"],
        "smoother": "wavelet",
        "wavelet": wavelet,
        "rule": v["rule"],
    }
    return Picture(panels(theme, (v["signal"].capitalize(), traces)), says, link)


LESSON = Lesson(
    "wavelets",
    "Can it find a jump?",
    r"""
Roots are equally spaced, independent and equally noisy, which is just what wavelet shrinkage
needs. A block of $L$ coefficients with sum of squares $S^2$ is multiplied by

$$
\Big(1 - 4.505\,\frac{L\sigma^2}{S^2}\Big)_+
$$

Blocks of noise vanish and those at a jump stay. A local linear fit has one bandwidth for both.
""",
    "Go from 4,096 bins to 512, and then from 50,000 points to 6,000. Which matters?",
    {
        "signal": Choice("Density", {"heavisine": "Heavisine", "blocks": "Blocks"}, "heavisine"),
        "n": counts_choice("Points", (6000, 50_000), 50_000),
        "bins": counts_choice("Bins", (512, 1024, 4096), 4096),
        "rule": Choice("Rule", {"neighblock": "NeighBlock", "blockjs": "BlockJS"}, "neighblock"),
    },
    _draw,
)
