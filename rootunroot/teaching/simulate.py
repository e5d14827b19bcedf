"""Simulated samples whose truth is known."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from rootunroot.core.arrays import Floats

from .densities import humps

if TYPE_CHECKING:
    import pandas as pd

# For each queue: its calls a day in each hump, with the hump's hour and width in hours.
_QUEUE_HUMPS = {
    "Billing": [(230, 10.2, 1.3), (190, 14.8, 2.0), (50, 13.0, 5.0)],
    "Support": [(110, 11.0, 1.8), (130, 16.0, 2.2), (80, 20.6, 1.2), (50, 14.0, 6.0)],
    "Sales": [(45, 12.6, 0.8), (70, 18.0, 2.4)],
}
_WEEKDAY_VOLUME = (1.2, 1.05, 1.0, 1.0, 0.95, 0.6, 0.5)


def call_log(days: int = 28, seed: int = 0, volume: float = 1.0) -> "pd.DataFrame":
    """A simulated call centre, a row a call, whose days differ in volume and in shape."""
    import pandas as pd

    rng = np.random.default_rng(seed)
    seconds, queues = [], []
    for day in range(days):
        level = volume * _WEEKDAY_VOLUME[day % 7] * rng.lognormal(0, 0.06)
        for queue, own in _QUEUE_HUMPS.items():
            for calls, hour, width in own:
                hours = rng.normal(hour, width, rng.poisson(level * calls * rng.lognormal(0, 0.08)))
                seconds.append(86_400 * day + (3600 * (hours % 24)).astype(int))
                queues += [queue] * len(hours)
    monday = np.datetime64("2026-03-02T00:00:00")
    log = pd.DataFrame({"call time": monday + np.concatenate(seconds), "queue": queues})
    return log.sort_values("call time", ignore_index=True)


def far_out_points(seed: int = 3) -> "pd.DataFrame":
    """Simulated: a response that rises with the dose, and two low ones at far higher doses."""
    import pandas as pd

    rng = np.random.default_rng(seed)
    dose = rng.gamma(7, 2.4, 300)
    response = 1.5 + 0.11 * dose + rng.normal(0, 1, 300)
    return pd.DataFrame(
        {"dose": np.append(dose, [54, 58]), "response": np.append(response, [1.0, 0.4])}
    ).round(3)


def call_shape(hours: Floats, queues: Collection[str] = ()) -> Floats:
    """A multiple of the true density behind `call_log`, for some queues or for all."""
    parts = [
        hump for queue, own in _QUEUE_HUMPS.items() if queue in queues or not queues for hump in own
    ]
    shape = humps(*parts, high=24)
    return np.sum([shape(hours % 24 / 24 + turn) for turn in (-1, 0, 1)], axis=0)
