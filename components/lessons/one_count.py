"""How sure can you be from one count?"""

import numpy as np

from rootunroot.plot.theme import Theme
from rootunroot.teaching.root_talk import interval_coverage

from .lesson import Choice, Lesson, Picture, Slide, Values, dots, line, panels


def _draw(v: Values, theme: Theme) -> Picture:
    rates, here = np.linspace(0.05, 30, 900), np.array([float(v["rate"])])
    (ours, wald), at_rate = (
        interval_coverage(rates, v["level"]),
        np.ravel(interval_coverage(here, v["level"])),
    )
    traces = [
        line("Wald", rates, wald, theme.contrast, 1.5),
        line("Root interval", rates, ours, theme.fit, 1.5),
        line("Promised", rates[[0, -1]], np.full(2, v["level"]), theme.ink, 1, "dash"),
        dots("", here.repeat(2), at_rate, theme.ink, 9),
    ]
    figure = panels(
        theme,
        ("Exact coverage", traces),
        x_title="True rate",
        yaxis={"range": [0.55, 1.005], "tickformat": ".0%"},
    )
    return Picture(
        figure,
        f"At a rate of {v['rate']:g}, the root interval covers {at_rate[0]:.1%} and Wald's "
        f"{at_rate[1]:.1%}.",
    )


LESSON = Lesson(
    "one-count",
    "How sure can you be from one count?",
    r"""
The usual interval is Wald's, $N \pm z\sqrt N$. It is narrowest just when the count is low by
chance. On the root scale the noise does not depend on the count, which gives

$$
\Big(\sqrt{N + \tfrac14} \pm \tfrac z2\Big)^2
$$

It is about as long, but lies further right. Coverage jumps because counts are whole numbers.
""",
    "Find the rate above which Wald's interval stays within two points of its promise.",
    {
        "rate": Slide("True rate", 0.5, 30, 0.5, 3),
        "level": Choice("Confidence", {0.9: "90%", 0.95: "95%", 0.99: "99%"}, 0.95),
    },
    _draw,
    is_random=False,
)
