"""How can an unbiased estimate be useless?"""

from rootunroot.plot.theme import Theme
from rootunroot.teaching.design_talk import Circus

from .drawing import dots, line, panels
from .lesson import Lesson, Picture, Slide, Values

# Powers of ten that hold Basu's plan, the most extreme, so the axes stay still as it changes.
_ESTIMATES_SHOWN = [0.4, 4.6]
_CHANCES_SHOWN = [-4, 0.25]


def _draw(v: Values, theme: Theme) -> Picture:
    circus = Circus.of(v["toward"])
    chosen = circus.weigh(v["seed"])
    total = circus.weights.sum()
    heights = [10.0**power for power in _CHANCES_SHOWN]
    traces = [
        line("True total", [total, total], heights, theme.ink, 1.5, "dash"),
        dots("An elephant", circus.estimates, circus.chances, theme.fit, 8),
        dots("Weighed", circus.estimates[[chosen]], circus.chances[[chosen]], theme.contrast, 16),
    ]
    axis = {"type": "log", "dtick": 1, "exponentformat": "none"}
    figure = panels(
        theme,
        ("Every possible estimate, and its chance", traces),
        x_title="Estimated total, tonnes",
        xaxis={**axis, "range": _ESTIMATES_SHOWN},
        yaxis={**axis, "range": _CHANCES_SHOWN},
    )
    name = {0: "Samba", len(circus.weights) - 1: "Jumbo"}.get(chosen, f"Elephant {chosen + 1}")
    says = (
        f"{name} weighs {circus.weights[chosen]:.1f} t, so the herd is put at "
        f"{circus.estimates[chosen]:,.1f} t. The herd weighs "
        f"{total:,.0f} t. The estimate's mean is {circus.mean:,.0f} t and its standard deviation "
        f"{circus.deviation:,.0f} t."
    )
    return Picture(figure, says)


LESSON = Lesson(
    "elephants",
    "How can an unbiased estimate be useless?",
    r"""
Basu's circus weighs one of its 50 elephants: Samba with chance $99/100$, any other with
$1/4900$. Horvitz and Thompson's estimate of the total,

$$
\hat Y = Y_i / \pi_i
$$

is exactly unbiased. No other estimate of the form $\alpha_i Y_i$ is unbiased for every herd. Yet
with these chances it is never near the truth.

Smoothing with $\alpha = 1/f$ makes the same bargain: it removes bias by giving most weight to
the rarest points. A far-out $x$ is Jumbo.
""",
    "Slide to 1, where heavier elephants are likelier in proportion. Whichever is weighed, the "
    "answer is then exact.",
    {"toward": Slide("Chances follow weight", 0, 1, 0.01, 0)},
    _draw,
)
