"""Does it beat the kernel estimate?"""

from rootunroot.plot.theme import Theme
from rootunroot.teaching.root_talk import RISK_DENSITIES, bias_terms, least_risk, race

from .lesson import Choice, Lesson, Picture, Values, counts_choice, line, panels

_LABELS = {"sine": "2 sin²πx", "quartic": "30x²(1-x)²", "parabola": "6x(1-x)"}


def _draw(v: Values, theme: Theme) -> Picture:
    races = {name: race(density, v["n"], v["seed"]) for name, density in RISK_DENSITIES.items()}
    rows = [
        "| Kernel / root-unroot | P | Least risk | Simulated, squared | Simulated, Hellinger |",
        "|---|---|---|---|---|",
    ]
    for name, result in races.items():
        terms = bias_terms(RISK_DENSITIES[name])
        cells = (
            f"{a:.2f} / {b:.2f}"
            for a, b in (terms, least_risk(terms), result.squared, result.hellinger)
        )
        rows.append(f"| {_LABELS[name]} | {' | '.join(cells)} |")
    shown = races[v["density"]]
    traces = [
        line("Truth", shown.t, RISK_DENSITIES[v["density"]].pdf(shown.t), theme.ink, 3),
        line("Kernel estimate", shown.t, shown.curves[0], theme.contrast),
        line("Root-unroot", shown.t, shown.curves[1], theme.fit),
    ]
    return Picture(panels(theme, ("One of 200 simulated samples", traces)), "\n".join(rows))


LESSON = Lesson(
    "against-the-kernel",
    "Does it beat the kernel estimate?",
    r"""
With a uniform kernel of width $Cn^{-1/5}$, both have $n^{4/5}\,\text{risk} \to C^4P + 1/C$,
where

$$
576\,P = \int f''^2 \quad\text{or}\quad \int \Big(f'' - \frac{f'^2}{2f}\Big)^2
$$

for the kernel estimate and for root-unroot. Each density here is lifted to $0.95f + 0.05$.
Root-unroot wins narrowly where $f$ flattens out as it gets small, and loses where it runs
straight down toward zero.
""",
    "Choose the parabola, and look at its two ends.",
    {
        "density": Choice("Density", _LABELS, "sine"),
        "n": counts_choice("Points", (500, 5000, 50_000), 5000),
    },
    _draw,
)
