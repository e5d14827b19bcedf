"""Can one far-out point decide the curve?"""

import numpy as np

from rootunroot.core.regression.smooth import smooth
from rootunroot.core.weights import NAMED_EXPONENTS
from rootunroot.plot.smooth import colour_of
from rootunroot.plot.theme import Figure, Theme
from rootunroot.teaching.simulate import far_out_points

from .lesson import Choice, Lesson, Picture, Slide, Values, dots, line, panels


def _draw(v: Values, theme: Theme) -> Picture:
    x, y = np.vstack([far_out_points(v["seed"]).to_numpy()[:120], [v["x"], v["y"]]]).T
    plain, t = smooth(x, y, v["degree"], v["bandwidth"]), np.linspace(x.min(), x.max(), 120)
    curves = {name: plain.reweighted(name) for name in NAMED_EXPONENTS}
    fits = [
        line(name.capitalize(), t, curve.predict(t), colour_of(name, theme))
        for name, curve in curves.items()
    ]
    leverages = [
        dots("", x, curve.leverage, colour_of(name, theme)) for name, curve in curves.items()
    ]
    handle = {
        "type": "circle",
        "xsizemode": "pixel",
        "ysizemode": "pixel",
        "xanchor": v["x"],
        "yanchor": v["y"],
    }
    handle |= {
        "x0": -11,
        "x1": 11,
        "y0": -11,
        "y1": 11,
        "fillcolor": theme.ink,
        "line": {"width": 0},
    }
    plots = (
        ("Drag the large point", [dots("", x[:-1], y[:-1], theme.data, 5), *fits]),
        ("Leverage", leverages),
    )
    axes: Figure = {
        "xaxis": {"range": [0, 72]},
        "xaxis2": {"range": [0, 72]},
        "yaxis": {"range": [-3, 13], "domain": [0.37, 1]},
        "yaxis2": {"range": [-0.05, 1.05], "domain": [0, 0.25]},
    }
    figure = panels(theme, *plots, shapes=[handle], **axes)
    figure["layout"]["annotations"][1]["y"] = 0.25
    pulls = ", ".join(f"{curve.leverage[-1]:.2f} with {name}" for name, curve in curves.items())
    return Picture(figure, f"The outlier's leverage is {pulls}.")


LESSON = Lesson(
    "far-out",
    "Can one far-out point decide the curve?",
    r"""
A point that is far out in $x$ has no neighbours to contradict it. Design weights $\alpha$
enter the fit of a local polynomial $p$ beside the kernel:

$$
\sum_i K\Big(\frac{x_i - x}{h}\Big)\,\alpha(x_i)\,\big(y_i - p(x_i)\big)^2
$$

With $\alpha = \hat f$, the density of the $x_i$, lonely points count for less. With
$\alpha = 1/\hat f$ they count for more.
""",
    "Drag the point into the crowd. Its height then hardly matters to any of the curves.",
    {
        "x": Slide("The point's x", 2, 70, 0.5, 52),
        "y": Slide("The point's y", -2, 12, 0.1, 0.5),
        "bandwidth": Slide("Bandwidth", 5, 30, 1, 14),
        "degree": Choice("Degree", {0: "0", 1: "1", 2: "2"}, 1),
    },
    _draw,
    dragged=("x", "y"),
)
