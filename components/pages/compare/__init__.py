"""Compare: do these queues, weekdays or weeks differ, and at what times?"""

from rootunroot.analysis.comparing import Comparing
from rootunroot.analysis.settings.compare import CALENDAR_SPLITS

from ...server.visit import Visit
from ...widgets.control import Group
from ...widgets.controls import control
from ..topic_page import TopicPage


def _comparing(visit: Visit) -> Comparing:
    return visit.review.remembered(Comparing, visit.settings.fit, visit.settings.compare)


def _splits(visit: Visit) -> dict[str, str]:
    calendar = CALENDAR_SPLITS if visit.whole.is_dated else {}
    return {**calendar, **{name: name for name in visit.whole.layout.categories}}


_CONTROLS = [
    control(
        "compare",
        "by",
        choices=_splits,
        in_use=lambda visit: _comparing(visit).by,
        help=lambda _: "A column, or the calendar.",
        clears=("groups",),
    ),
    control(
        "compare",
        "recent_weeks",
        hidden=lambda visit: visit.settings.compare.by != "recent",
        clears=("groups",),
    ),
    control(
        "compare",
        "groups",
        choices=lambda visit: {name: name for name in _comparing(visit).candidates},
    ),
    control("compare", "on"),
]

PAGE = TopicPage("Compare", [Group(_CONTROLS)])
