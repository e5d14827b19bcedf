"""Simulated data to open on, with the truth behind it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrivals.arrivals import Arrivals
from ..arrivals.read import read_arrivals
from ..arrivals.rows import Rows
from ..core.arrays import Floats
from ..core.errors import check_choice
from ..teaching import simulate
from ..teaching.densities import DONOHO_JOHNSTONE, MARRON_WAND, TWO_HUMPS, Density


@dataclass(frozen=True)
class Example:
    label: str
    make: Callable[[], pd.DataFrame]
    truth: Callable[[Floats, Arrivals], Floats]
    """A multiple of the true density at some points, under the arrivals' filters."""
    support: tuple[float, float] | None = None


def _sample_of(name: str, density: Density, n: int) -> Example:
    return Example(
        f"{name}, {n:,} points",
        lambda: pd.DataFrame({"x": density.sample(n, np.random.default_rng(1))}),
        lambda x, _: density.pdf(x),
        support=(0, 1),
    )


def _call_truth(hours: Floats, arrivals: Arrivals) -> Floats:
    return simulate.call_shape(
        hours, [queue for _, queues in arrivals.filters.where for queue in queues]
    )


EXAMPLES = {
    "calls": Example("A call centre, four weeks", simulate.call_log, _call_truth),
    "two-humps": _sample_of("Two humps", TWO_HUMPS, 128),
    "claw": _sample_of("Claw", MARRON_WAND["claw"], 5000),
    "heavisine": _sample_of("Heavisine", DONOHO_JOHNSTONE["heavisine"], 50_000),
    "blocks": _sample_of("Blocks", DONOHO_JOHNSTONE["blocks"], 50_000),
}


def example_rows(name: str) -> Rows:
    check_choice("example", name, EXAMPLES)
    return read_arrivals(EXAMPLES[name].make()).rows
