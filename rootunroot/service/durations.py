"""Durations as people write them."""


def duration_text(seconds: float) -> str:
    """Such as "45 s", "3 min 5 s" or "2 h 10 min"."""
    if seconds < 10 and round(seconds, 1) % 1:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    if not minutes:
        return f"{rest} s"
    if minutes < 60:
        return f"{minutes} min {rest} s" if rest else f"{minutes} min"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes} min" if minutes else f"{hours:,} h"
