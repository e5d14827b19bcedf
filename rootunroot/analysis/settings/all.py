"""Every setting, as one object. What is shown, drawn and downloaded all comes from it."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import Field

from rootunroot.analysis.examples import ExampleSettings
from rootunroot.arrivals.calls.filters import AXES, Filters
from rootunroot.arrivals.calls.reading import Reading
from rootunroot.planning.plan.settings import PlanSettings
from rootunroot.service.settings import ServiceSettings
from rootunroot.setting import Settings, Shown, setting

from .compare import CompareSettings
from .fit import FitSettings
from .rosters import RosterSettings
from .smooth import SmoothSettings
from .views import ViewSettings

REVIEW_PARTS = ("reading", "filters", "fit", "service", "compare", "plan")
"""The parts that a review depends on, which are those of a settings file."""

_SHARED = ("within_seconds",)  # As an option, it is the threshold of the past and of the plan.


class AllSettings(Settings):
    example: ExampleSettings = Field(default_factory=ExampleSettings)
    reading: Reading = Field(default_factory=Reading)
    filters: Filters = Field(default_factory=Filters)
    axis: str | None = setting(
        None, "Axis", "The average day or week, or every date.", choices=AXES, empty="day"
    )
    fit: FitSettings = Field(default_factory=FitSettings)
    service: ServiceSettings = Field(default_factory=ServiceSettings)
    compare: CompareSettings = Field(default_factory=CompareSettings)
    plan: PlanSettings = Field(default_factory=PlanSettings)
    rosters: RosterSettings = Field(default_factory=RosterSettings)
    smooth: SmoothSettings = Field(default_factory=SmoothSettings)
    smooth_reading: Reading = Field(default_factory=Reading)
    """For a file that is dropped on Smooth."""
    views: ViewSettings = Field(default_factory=ViewSettings)

    def part(self, name: str) -> Settings:
        """The part of that name. The empty name stands for the whole, which holds `axis`."""
        return getattr(self, name) if name else self

    def with_values(self, part: str, /, **values: Any) -> Self:
        """A copy in which one part has other values, which are checked."""
        if not part:
            checked = AllSettings(**values)
            return self.model_copy(update={name: getattr(checked, name) for name in values})
        return self.model_copy(update={part: self.part(part).changed(**values)})

    def with_options(self, options: Mapping[str, Any], *parts: str) -> Self:
        """A copy with each option given to the reading, the filters or the first of `parts`
        that has a setting of its name."""
        settings, left = self, dict(options)
        for part in ("", "reading", "filters", *parts):
            names = type(self.part(part)).shown().keys() & left.keys()
            settings = settings.with_values(part, **{name: left[name] for name in names})
            left = {n: value for n, value in left.items() if n not in names or n in _SHARED}
        return settings

    def with_answer(self, keywords: Mapping[str, Any]) -> Self:
        """A copy with the answer to a `Question`. Its `where` adds to the present one."""
        answer = dict(keywords)
        if "where" in answer:
            added = Filters(where=answer["where"]).written()["where"]
            answer["where"] = {**self.filters.written()["where"], **added}
        return self.with_options(answer)


def every_setting() -> dict[str, Shown]:
    """How each setting of a review is presented, by its name."""
    defaults = AllSettings()
    parts = (defaults.part(name) for name in ("", *REVIEW_PARTS))
    return {name: shown for part in parts for name, shown in part.shown().items()}
