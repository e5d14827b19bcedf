"""What do the weights cost, and what do they buy?"""

from rootunroot.core.weights import NAMED_EXPONENTS
from rootunroot.plot.theme import Theme
from rootunroot.teaching.design_talk import Tradeoff, tradeoff

from .drawing import dots, line, panels
from .lesson import Choice, Lesson, Picture, Slide, Values

_EVEN_DESIGN = 0
_SIGMA = "\N{GREEK SMALL LETTER SIGMA}"
_DESIGNS = {_EVEN_DESIGN: "Even", 1: f"Like {_SIGMA}", 2: f"Like {_SIGMA}²"}


def _of_bias(v: Values, found: Tradeoff) -> str:
    if v["design"] == _EVEN_DESIGN:
        return "The density of x is even, so all weights are equal and change nothing."
    if v["degree"] % 2:
        return "The degree is odd, so the formula's bias is the same under any weights."
    if v["weights"] == "none":
        return "With no weights, the uneven design adds to the bias."
    ratio = found.bias[0].mean() / found.unweighted_bias.mean()
    return f"These weights multiply the bias by {ratio:.2f}."


def _of_variance(found: Tradeoff) -> str:
    variance = found.variance[0]
    spread = round(variance.max() / variance.min(), 1)
    if spread == 1:
        return f"The variance is {variance.mean():.5f} throughout."
    return (
        f"The variance averages {variance.mean():.5f}, and its highest is {spread} times its "
        "lowest."
    )


def _draw(v: Values, theme: Theme) -> Picture:
    exponent = NAMED_EXPONENTS[v["weights"]]
    found = tradeoff(v["degree"], v["bandwidth"], exponent, v["design"], v["seed"])
    bias = [
        line("Formula", found.t, found.bias[0], theme.fit),
        dots("Simulation", found.t, found.bias[1], theme.ink),
    ]
    if exponent:
        bias.append(line("No weights", found.t, found.unweighted_bias, theme.contrast, dash="dash"))
    variance = [
        line("", found.t, found.variance[0], theme.fit),
        dots("", found.t, found.variance[1], theme.ink),
    ]
    axis = {"rangemode": "tozero", "exponentformat": "power", "minexponent": 4}
    plots = ("Bias", bias), ("Variance", variance)
    figure = panels(theme, *plots, columns=2, x_title="x", yaxis=axis, yaxis2=axis)
    return Picture(figure, f"{_of_bias(v, found)} {_of_variance(found)}")


LESSON = Lesson(
    "bias-and-variance",
    "What do the weights cost, and what do they buy?",
    r"""
At even degree only, the design adds a bias in proportion to

$$
\alpha'/\alpha + f'/f
$$

which $\alpha = 1/f$ removes. The leading variance, a multiple of $\sigma^2 / (f n h)$, ignores
the weights. Here the noise $\sigma$ grows with $x$: $f \propto \sigma^2$ makes the variance even,
and $f \propto \sigma$ makes its integral least.
""",
    "At degree 0, inverse weights cut the bias. At degree 1 they hardly move it.",
    {
        "degree": Choice("Degree", {degree: str(degree) for degree in range(4)}, 0),
        "weights": Choice("Weights", {name: name.capitalize() for name in NAMED_EXPONENTS}, "none"),
        "design": Choice("Density of x", _DESIGNS, 2),
        "bandwidth": Slide("Bandwidth", 0.05, 0.24, 0.01, 0.12),
    },
    _draw,
)
