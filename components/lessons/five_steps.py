"""How does a density become a regression?"""

import numpy as np

from rootunroot.analysis.examples import EXAMPLES
from rootunroot.analysis.overlays import kernel_density
from rootunroot.core.arrays import Floats
from rootunroot.core.density.estimate import estimate
from rootunroot.core.density.fit import Fit
from rootunroot.plot.theme import Figure, Theme
from rootunroot.teaching.densities import TWO_HUMPS

from .lesson import Choice, Lesson, Picture, Values, counts_choice, dots, line, panels

_STEPS = {1: "Data", 2: "Bin", 3: "Root", 4: "Smooth", 5: "Unroot"}


def _step(step: int, x: Floats, fit: Fit, theme: Theme) -> tuple[list[Figure], str]:
    if step == 1:
        points = dots("Points", x, np.random.default_rng(0).random(len(x)), theme.data)
        says = f"{len(x):,} simulated points, spread upward only so that you can see them."
        return [points], says
    if step == 2:
        bars = {"type": "bar", "name": "Counts", "marker": {"color": theme.data}}
        bars |= {"x": fit.centers.tolist(), "y": fit.counts.tolist()}
        each = f"{fit.bins} bins hold {len(x) / fit.bins:.1f} points each on average."
        return [bars], f"{each} Taller bars are noisier."
    roots = dots("Roots", fit.centers, fit.roots, theme.data)
    if step == 3:
        deviation = np.sqrt(fit.bins / 4 / len(x))
        return [roots], f"Now every point has about the same deviation, {deviation:.2f}."
    if step == 4:
        spline = line("Spline", fit.centers, fit.fitted, theme.fit)
        return [roots, spline], f"Knowing the noise, Cp picks {fit.df:.1f} degrees of freedom."
    t = fit.grid
    truth, ours, kernel = TWO_HUMPS.pdf(t), fit.pdf(t), kernel_density(fit, fit.support)
    curves = [
        line("Truth", t, truth, theme.ink, 3),
        line("Kernel estimate", t, kernel, theme.contrast),
        line("Root-unroot", t, ours, theme.fit),
    ]
    return curves, (
        f"Squared error: {np.mean((ours - truth) ** 2):.3f} for root-unroot, "
        f"{np.mean((kernel - truth) ** 2):.3f} for the kernel estimate."
    )


def _draw(v: Values, theme: Theme) -> Picture:
    x = EXAMPLES["two-humps"].make(v["n"], v["seed"])["x"].to_numpy()
    fit = estimate(x, (0, 1), v["bins"], "spline")
    traces, says = _step(v["step"], x, fit, theme)
    figure = panels(
        theme,
        (f"{v['step']}. {_STEPS[v['step']]}", traces),
        xaxis={"range": [0, 1]},
        yaxis={"visible": v["step"] > 1, "rangemode": "tozero"},
    )
    return Picture(
        figure, says, {"example": "two-humps", "n": v["n"], "bins": v["bins"], "smoother": "spline"}
    )


LESSON = Lesson(
    "five-steps",
    "How does a density become a regression?",
    r"""
Count $n$ points into $K$ equal bins, and take the root of each count:

$$
Y_k = \sqrt{K/n}\,\sqrt{N_k + \tfrac14}
$$

Each $Y_k$ is close to $\sqrt{f}$ at its bin, with variance near $K/4n$ wherever it lies. So
any regression method can smooth it. Undo the root, rescale, and you have a density.
""",
    "Go to the last step and draw new samples. Neither estimate wins every time.",
    {
        "step": Choice("Step", _STEPS, 1),
        "n": counts_choice("Points", (128, 512, 4096), 128),
        "bins": counts_choice("Bins", (16, 32, 64, 128), 32),
    },
    _draw,
)
