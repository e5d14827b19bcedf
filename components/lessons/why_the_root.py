"""Why the root, and why add a quarter?"""

import numpy as np

from rootunroot.plot.theme import Theme
from rootunroot.teaching.root_talk import root_moments

from .lesson import Choice, Lesson, Picture, Slide, Values, line, panels

_NAMED = {0: "0, Bartlett", 0.25: "1/4", 0.375: "3/8, Anscombe"}
_TITLES = {
    "bias": "Bias once squared",
    "variance": "Variance",
    "skewness": "Skewness",
    "kurtosis": "Kurtosis",
}


def _draw(v: Values, theme: Theme) -> Picture:
    rates, n = np.linspace(0.2, 12, 120), v["total"] or None
    styles = dict(zip(_NAMED, (theme.contrast, theme.fit, theme.overlays["second"]), strict=True))
    moments = {offset: root_moments(rates, offset, n) for offset in (*_NAMED, v["constant"])}
    plots = []
    for key, title in _TITLES.items():
        traces = [
            line(name * (key == "bias"), rates, moments[c][key], styles[c])
            for c, name in _NAMED.items()
        ]
        traces.append(
            line(
                f"{v['constant']:g}, yours" * (key == "bias"),
                rates,
                moments[v["constant"]][key],
                theme.ink,
                1.5,
                "dash",
            )
        )
        traces += [
            line("1/4, exact unroot", rates, moments[0.25]["exact bias"], theme.fit, 1.5, "dot")
        ] * (key == "bias")
        plots.append((title, traces))
    here = root_moments(np.array([float(v["rate"])]), v["constant"], n)
    says = (
        f"At {v['rate']:g} points a bin with your constant, squaring is off by "
        f"{here['bias'][0]:+.3f} and the "
        f"variance is {here['variance'][0]:.3f}. The exact unroot is off by "
        f"{abs(here['exact bias'][0]):.3f}."
    )
    return Picture(panels(theme, *plots, columns=2, x_title="Points a bin, n/K"), says)


LESSON = Lesson(
    "why-the-root",
    "Why the root, and why add a quarter?",
    r"""
If the sample size were Poisson, the bins' counts would be independent Poisson variables. A
fixed size changes little, and conditioning on it loses nothing about the shape. For a count
with rate $\lambda$,

$$
\Big(\mathrm E\sqrt{N + c}\Big)^2 \to \lambda + c - \tfrac14
$$

$$
\mathrm{Var}\sqrt{N + c}
\to \tfrac14
$$

Only $c = \tfrac14$ leaves no bias. That holds down to three or four points a bin. Below that,
invert the exact mean instead of squaring.
""",
    "Slide the points a bin below 1, and see squaring invent arrivals.",
    {
        "constant": Slide("Your constant, c", 0, 1, 0.025, 0.6),
        "rate": Slide("Points a bin", 0.1, 10, 0.1, 4),
        "total": Choice("Sample size", {0: "Poisson", 1000: "Exactly 1,000", 50: "Exactly 50"}, 0),
    },
    _draw,
    is_random=False,
)
