"""How can an unbiased estimate be useless?"""

import numpy as np

from rootunroot.plot.theme import Figure, Theme
from rootunroot.teaching.design_talk import Circus

from .lesson import Lesson, Picture, Slide, Values, dots, line, panels


def _draw(v: Values, theme: Theme) -> Picture:
    circus = Circus.of(v["toward"])
    chosen, total = circus.weigh(v["seed"]), circus.weights.sum()
    traces = [
        line("The true total", np.full(2, total), np.array([1e-4, 1.5]), theme.ink, 1.5, "dash"),
        dots("An elephant", circus.estimates, circus.chances, theme.fit, 8),
        dots(
            "The one weighed",
            circus.estimates[[chosen]],
            circus.chances[[chosen]],
            theme.contrast,
            16,
        ),
    ]
    axes: Figure = {
        "xaxis": {"type": "log", "range": [0.4, 4.6], "dtick": 1, "exponentformat": "none"},
        "yaxis": {"type": "log", "range": [-4, 0.25], "dtick": 1, "exponentformat": "none"},
    }
    figure = panels(
        theme,
        ("Every possible estimate, and its chance", traces),
        x_title="Estimated total, tonnes",
        **axes,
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

is exactly unbiased, and never near the truth. Smoothing with $\alpha = 1/f$ makes the same
bargain: it removes bias by giving most weight to the rarest points. A far-out $x$ is Jumbo.
""",
    "Slide the chances all the way toward the weights. Whichever elephant is weighed, the answer "
    "is then exact.",
    {"toward": Slide("Chances, from Basu's to the weights", 0, 1, 0.01, 0)},
    _draw,
)
