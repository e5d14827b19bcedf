"""Each queue with agents of its own, against one pool for them all."""

import numpy as np
import pandas as pd

from .agents import Agents

APART = "All, apart"
POOLED = "All, pooled"

_SUMMED = ("calls", "agent_hours", "scheduled_hours", "full_time_equivalents")


def queues_apart_and_pooled(pooled: Agents, queues: dict[str, Agents]) -> pd.DataFrame:
    """A row of totals for each queue, for their sum, and for the pool."""
    table = pd.DataFrame([queue.totals(queue.usual) for queue in queues.values()], list(queues))
    apart = table[list(_SUMMED)].sum()
    for name in ("handle_seconds", "service_level", "abandoned"):
        apart[name] = (table[name] * table["calls"]).sum() / apart["calls"]
    apart["occupancy"] = (table["occupancy"] * table["agent_hours"]).sum() / apart["agent_hours"]
    apart["agents_at_the_peak"] = np.sum(
        [np.asarray(q.usual.agents) for q in queues.values()], axis=0
    ).max()
    apart["people_at_the_peak"] = round(
        apart["agents_at_the_peak"] / (1 - pooled.settings.shrinkage)
    )
    both = pd.DataFrame([apart.to_dict(), pooled.totals(pooled.usual)], [APART, POOLED])
    return pd.concat([table, both]).rename_axis("queue")
