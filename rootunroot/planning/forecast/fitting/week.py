"""The working week, and the fresh start that it makes after a day off."""

from dataclasses import dataclass

import numpy as np

from rootunroot.core.arrays import Floats, Ints, Mask

DAY_OFF = 0.5  # After a day with under this share of its usual volume, the week starts afresh.
_WORKING = 0.6  # A working day has at least this share of the busiest weekday's volume.
_BUSY_ENOUGH = 30.0  # With fewer arrivals than this, chance alone can halve a day.


@dataclass(frozen=True, eq=False)
class Week:
    """Which weekdays are working days, and which of them follows the weekend."""

    is_working: Mask
    first: int
    can_start: Mask
    """The working days that keep the first one's hours. None, if there is no weekend."""

    @classmethod
    def of(cls, levels: Floats, is_open: Mask) -> "Week":
        """From each weekday's usual volume, and its open intervals."""
        levels = levels * is_open.any(axis=1)
        is_working = levels >= _WORKING * levels.max()
        follows_weekend = is_working & ~np.roll(is_working, 1)
        first = int(np.argmax(levels * follows_weekend))
        has_its_hours = (is_open == is_open[first]).all(axis=1)
        return cls(is_working, first, is_working & has_its_hours & follows_weekend.any())

    def kinds(self, weekdays: Ints, is_off: Mask) -> Ints:
        """Of consecutive days: the weekday, but a working day after a day off is like the first."""
        follows = np.append(False, (is_off & self.is_working[weekdays])[:-1])
        return np.where(follows & self.can_start[weekdays], self.first, weekdays)


def are_quiet(totals: Floats) -> Mask:
    """Days far below the same weekday in the weeks either side or, at the end, the two before."""
    padded = np.pad(totals, 14, constant_values=np.inf)
    after = np.where(np.isfinite(padded[21:-7]), padded[21:-7], padded[:-28])
    beside = np.minimum(padded[7:-21], after)
    return (totals < DAY_OFF * beside) & (beside >= _BUSY_ENOUGH) & np.isfinite(beside)
