"""The agents who were seen working: on a call at some time in an interval."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rootunroot.core.arrays import Floats, Ints

_LONGEST_CALL_SECONDS = 4 * 3600  # A call that was never closed does not keep its agent at work.


@dataclass(frozen=True, eq=False)
class AgentsSeen:
    """Each pair of a cell of time and an agent who was on a call in it, by agent and then time."""

    seconds: Ints
    agent: Ints

    @classmethod
    def of_calls(cls, agent: Ints, first: Ints, last: Ints, cell_seconds: int) -> "AgentsSeen":
        """From each call's agent, and the first and last cell that it ran in."""
        lengths = np.minimum(last - first, _LONGEST_CALL_SECONDS // cell_seconds) + 1
        later = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        cells = np.repeat(first, lengths) + later
        origin = cells.min(initial=0)
        span = cells.max(initial=0) - origin + 1
        pairs = np.sort(
            pd.unique(np.repeat(agent, lengths).astype(np.int64) * span + cells - origin)
        )
        return cls((pairs % span + origin) * cell_seconds, pairs // span)

    def count(self, slots: Ints, size: int) -> Floats:
        """The agents in each slot, given each pair's slot, which rises with time or is -1."""
        is_new = np.ones(len(slots), dtype=bool)
        is_new[1:] = (slots[1:] != slots[:-1]) | (self.agent[1:] != self.agent[:-1])
        return np.bincount(slots[is_new & (slots >= 0)], minlength=size).astype(float)
