"""What the pages show, where that changes no number. A tab keeps these, but a file does not."""

from rootunroot.arrivals.calls.reading import Texts
from rootunroot.core.catalogue import SMOOTHER_CLASSES
from rootunroot.setting import Settings, setting

from .smooth import SOURCES

EXTRAS = {
    "day": "Range for a single day",
    "kernel": "Ordinary kernel estimate",
    "truth": "True density",
}


class ViewSettings(Settings):
    view: str = setting(
        "curve",
        "View",
        "The curve, checks on it, daily totals, or what was read.",
        choices={"curve": "Curve", "diagnostics": "Diagnostics", "days": "Days", "data": "Data"},
    )
    group: str | None = setting(
        None, "Group", "Choose a column, then the values to keep.", empty="no column"
    )
    second: str | None = setting(
        None,
        "Second smoother",
        "At its automatic amount, with no weights.",
        choices={name: name for name in SMOOTHER_CLASSES},
        empty="none",
    )
    extras: Texts = setting(
        ("day",), "Also draw", "Simulated data has a known truth, which gives each curve's errors."
    )
    service_view: str | None = setting(None, "View", "Which part of the answer is shown.")
    plan_view: str | None = setting(None, "View", "Which part of the plan is shown.")
    plan_group: str | None = setting(None, "Show", "Whose forecast is drawn.", empty="the total")
    smooth_source: str | None = setting(None, "Data", "The table to smooth.", choices=SOURCES)
    derivative: bool = setting(False, "Show the derivative", "The curve's slope.")
    kernel_at: float | None = None
