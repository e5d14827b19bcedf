"""What can become of a call."""

from enum import IntEnum


class Outcome(IntEnum):
    """A call with several rows takes the highest of theirs. From UNKNOWN up, it was offered."""

    OTHER = 0
    LEFT_IN_MENU = 1
    UNKNOWN = 2
    ABANDONED = 3
    ANSWERED = 4

    @property
    def label(self) -> str:
        """Such as "left in menu"."""
        return self.name.lower().replace("_", " ")
