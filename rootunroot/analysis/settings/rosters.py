"""A planner's own roster and a saved plan, once they have been read from their files."""

from rootunroot.setting import Settings, setting


class RosterFile(Settings):
    """Its name, and its rows as lines of CSV. They hold times and numbers, and nobody's name."""

    name: str
    lines: tuple[str, ...]


class RosterSettings(Settings):
    """They hold for a few dates only, so they stay out of settings files."""

    roster: RosterFile | None = setting(None, "Roster", "Your own agents on the phones.")
    saved_plan: RosterFile | None = setting(None, "Saved plan", "A plan to replay these calls on.")
