"""Do two queues really differ?"""

from rootunroot.core.density.estimate import estimate_counts
from rootunroot.core.inference.comparison import compare
from rootunroot.plot.theme import Theme, ribbon
from rootunroot.teaching.root_talk import two_queues

from .lesson import Lesson, Picture, Slide, Values, counts_choice, line, panels


def _draw(v: Values, theme: Theme) -> Picture:
    edges, *tables = two_queues(v["days"], v["spread"], v["evening"], v["seed"])
    by_day = [estimate_counts(table, edges, smoother="spline") for table in tables]
    pooled = [estimate_counts(table.sum(axis=0), edges, smoother="spline") for table in tables]
    honest, naive = compare(by_day[1], by_day[0]), compare(pooled[1], pooled[0])
    t, place = by_day[0].grid, {"x": honest.x.copy()}
    shapes = [
        line(name, t, fit.pdf(t), colour)
        for name, fit, colour in zip(
            ("Regular", "Internet"), by_day, (theme.ink, theme.overlays["second"]), strict=True
        )
    ]
    differences = [
        *ribbon(place, honest.lower, honest.upper, theme.fit, 0.2),
        line("Difference, with the days' band", honest.x, honest.difference, theme.fit),
        line("Poisson band", naive.x, naive.lower, theme.contrast, 1, "dash"),
        line("", naive.x, naive.upper, theme.contrast, 1, "dash"),
    ]
    plots = ("Two simulated queues", shapes), ("Internet less regular", differences)
    figure = panels(
        theme, *plots, x_title="Hour", yaxis2={"zeroline": True, "zerolinecolor": theme.muted}
    )
    p = [f"p = {c.pvalue:.3f}" if c.pvalue >= 0.001 else "p < 0.001" for c in (honest, naive)]
    says = f"With days as random effects, {p[0]}. Pooled as Poisson counts, {p[1]}."
    return Picture(figure, says)


LESSON = Lesson(
    "two-queues",
    "Do two queues really differ?",
    r"""
Real days differ by more than Poisson noise. On the root scale, day $j$ and interval $k$ follow

$$
\sqrt{N_{jk} + \tfrac14} = a_j b_k + e_{jk}
$$

with a random level $a_j$, and errors that drift together within a day. Pooling the days
forgets that, and finds differences that are not there. The honest band takes its width from
the days themselves.
""",
    "Remove the evening hump, so that the queues are the same. Then draw new samples and watch "
    "both p-values.",
    {
        "evening": Slide("Evening hump", 0, 1, 0.05, 0.5),
        "spread": Slide("How much days differ", 0, 0.4, 0.02, 0.2),
        "days": counts_choice("Days", (10, 40, 160), 40),
    },
    _draw,
)
