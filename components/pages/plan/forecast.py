"""The controls of the forecast."""

from rootunroot.analysis.settings.fit import INTERVALS
from rootunroot.analysis.topics.forecast import outlook_of, shown_group

from ...server.actions import forget_counts_so_far
from ...server.visit import Visit
from ...widgets.control import Group
from ...widgets.controls import control
from ..topic_page import shown_topic, unless_shown


def _columns(visit: Visit) -> dict[str | None, str]:
    return {None: "All together", **{name: name for name in visit.whole.layout.categories}}


def _has_no_columns(visit: Visit) -> bool:
    return not (visit.whole.layout.categories or visit.settings.plan.group)


def _groups(visit: Visit) -> dict[str | None, str]:
    return {None: "The total", **{label: label for label in outlook_of(visit.review).groups}}


def _has_no_picker(visit: Visit) -> bool:
    return not visit.settings.plan.group or unless_shown("plan", "forecast", "days")(visit)


def _is_of_the_past(visit: Visit) -> bool:
    return shown_topic("plan", visit) in ("backtest", "days")


MAIN = [
    Group(
        [
            control(
                "plan",
                "minutes",
                choices=INTERVALS,
                in_use=lambda visit: outlook_of(visit.review).minutes,
                then=forget_counts_so_far,
            ),
            control("plan", "days"),
            control("plan", "group", choices=_columns, hidden=_has_no_columns),
            control(
                "views",
                "plan_group",
                choices=_groups,
                hidden=_has_no_picker,
                in_use=lambda visit: shown_group(visit.review),
            ),
        ]
    )
]
_CALENDAR = [
    control("plan", "opening", in_use=lambda visit: outlook_of(visit.review).opening),
    control("plan", "closed"),
    control("plan", "adjust"),
]
_FIRST_DAY = [
    control("plan", "start", then=forget_counts_so_far),
    control("plan", "so_far"),
]
FOLDS = [
    Group(_CALENDAR, "Calendar", hidden=_is_of_the_past, id="plan-calendar"),
    Group(_FIRST_DAY, "First day, and this morning"),
]
