"""What do the weights cost, and what do they buy?"""

from rootunroot.core.weights import NAMED_EXPONENTS
from rootunroot.plot.theme import Theme
from rootunroot.teaching.design_talk import tradeoff

from .lesson import Choice, Lesson, Picture, Slide, Values, dots, line, panels


def _draw(v: Values, theme: Theme) -> Picture:
    found = tradeoff(
        v["degree"], v["bandwidth"], NAMED_EXPONENTS[v["weights"]], v["design"], v["seed"]
    )
    plots = [
        (
            title,
            [
                line("Formula" * is_first, found.t, rows[0], theme.fit),
                dots("Simulation" * is_first, found.t, rows[1], theme.ink),
            ],
        )
        for title, rows, is_first in (
            ("Bias", found.bias, True),
            ("Variance", found.variance, False),
        )
    ]
    effect = (
        "The degree is odd, so the weights leave the bias alone."
        if v["degree"] % 2
        else "The degree is even, so the weights move the bias."
    )
    spread = found.variance[0].max() / found.variance[0].min()
    says = (
        f"{effect} The variance averages {found.variance[0].mean():.5f}, and its highest is "
        f"{spread:.1f} times its lowest."
    )
    axis = {"rangemode": "tozero", "exponentformat": "none"}
    return Picture(panels(theme, *plots, columns=2, x_title="x", yaxis=axis, yaxis2=axis), says)


LESSON = Lesson(
    "bias-and-variance",
    "What do the weights cost, and what do they buy?",
    r"""
At even degree the bias has a term that comes from the design, in proportion to

$$
\frac{\alpha'}{\alpha} + \frac{f'}{f}
$$

which $\alpha = 1/f$ removes. At odd degree there is no such term. The leading variance,
$\sigma^2 / (f n h)$ times a constant, ignores the weights. Here the noise $\sigma$ grows with
$x$: placing points with $f \propto \sigma^2$ makes the variance even, and $f \propto \sigma$
makes its integral least.
""",
    "At degree 0, switch to inverse weights. Then try the same at degree 1.",
    {
        "degree": Choice("Degree", {degree: str(degree) for degree in range(4)}, 0),
        "weights": Choice("Weights", {name: name.capitalize() for name in NAMED_EXPONENTS}, "none"),
        "design": Choice(
            "Density of x", {0: "Even", 1: "Like the deviation", 2: "Like the variance"}, 2
        ),
        "bandwidth": Slide("Bandwidth", 0.05, 0.24, 0.01, 0.12),
    },
    _draw,
)
