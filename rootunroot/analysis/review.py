"""A whole review: its settings as one saved file, and its findings by topic."""

import json
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.calls.filters import Filters
from rootunroot.arrivals.calls.measures import Handling
from rootunroot.arrivals.calls.reading import Reading
from rootunroot.errors import InputError

from . import findings
from .comparing import CompareSettings, Comparing
from .explore import Exploration, curve_table, explore
from .plan import SCORES_EXPLAINED, Plan, PlanSettings
from .settings.fit import OPTIONS, FitSettings

FORMAT = 1
TOPICS = ("arrivals", "compare", "model", "forecast", "staffing", "backtest")

_LARGEST_FILE = 1 << 20


@dataclass(frozen=True)
class ReviewSettings:
    reading: Reading = field(default_factory=Reading)
    filters: Filters = field(default_factory=Filters)
    axis: str | None = None
    fit: FitSettings = field(default_factory=FitSettings)
    compare: CompareSettings = field(default_factory=CompareSettings)
    plan: PlanSettings = field(default_factory=PlanSettings)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            **asdict(self),
            "reading": self.reading.written(),
            "filters": self.filters.written(),
        }

    def to_text(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_text(cls, text: str | bytes) -> "ReviewSettings":
        stored = None
        with suppress(ValueError, RecursionError):
            stored = json.loads(text) if len(text) <= _LARGEST_FILE else None
        if not isinstance(stored, dict) or not isinstance(stored.get("format"), int):
            raise InputError(
                "This is not a settings file. Save one from Plan, or with --save-settings."
            )
        if stored.pop("format") > FORMAT:
            raise InputError(
                "These settings were saved by a newer rootunroot. Upgrade it to use them."
            )
        makers: dict[str, Callable[..., Any]] = {
            "reading": Reading,
            "filters": Filters,
            "fit": FitSettings,
            "compare": CompareSettings,
            "plan": PlanSettings,
        }
        try:
            settings = cls(
                **{
                    name: makers[name](**part) if name in makers else part
                    for name, part in stored.items()
                }
            )
            hash(settings)
        except (TypeError, AttributeError) as error:
            raise InputError(
                f"The settings file has an entry that does not fit: {error}."
            ) from None
        return settings

    def overridden(self, options: dict[str, Any]) -> "ReviewSettings":
        """With the options that were given, each going to the part that has a field of its name."""
        given = {name: value for name, value in options.items() if value not in (None, (), {})}

        def own(part: Any) -> dict[str, Any]:
            return {name: given[name] for name in vars(part) if name in given}

        fit = {name: value for name, value in own(self.fit).items() if name != "minutes"}
        return ReviewSettings(
            self.reading.changed(**own(self.reading)),
            self.filters.changed(**own(self.filters)),
            given.get("axis", self.axis),
            replace(self.fit, **fit),
            replace(self.compare, **own(self.compare)),
            replace(self.plan, **own(self.plan)),
        )


@dataclass(frozen=True)
class Topic:
    name: str
    title: str
    sentences: list[str]
    tables: dict[str, pd.DataFrame]
    """The first is the main one. None holds a raw row. Empty if the topic could not be done."""


@dataclass(frozen=True, eq=False)
class Review:
    arrivals: Arrivals
    settings: ReviewSettings
    find_handling: Callable[[], Handling | None]

    @cached_property
    def exploration(self) -> Exploration:
        return explore(self.arrivals, self.settings.fit)

    @cached_property
    def comparing(self) -> Comparing:
        return Comparing(self.arrivals, self.settings.fit, self.settings.compare)

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.arrivals, self.settings.plan, self.find_handling)

    def topic(self, name: str) -> Topic:
        plan = self.plan
        match name:
            case "arrivals":
                result = self.exploration
                sentences = [
                    findings.finding(result),
                    findings.peaks(result),
                    *findings.remarks(result),
                ]
                return Topic(
                    name, findings.headline(result), sentences, {"Curve": curve_table(result)}
                )
            case "compare":
                found = self.comparing
                return Topic(
                    name, found.headline(), [*found.sentences(), found.method()], found.tables()
                )
            case "model":
                return Topic(name, "How days vary", [plan.model_sentence()], plan.model_tables())
            case "forecast":
                return Topic(
                    name,
                    plan.headline(),
                    [plan.forecast_sentence()],
                    {"Forecast": plan.forecast, "Daily totals": plan.totals},
                )
            case "staffing":
                tables = {"Staffing": plan.staffing, "Staffing by day": plan.staffing_by_day}
                return Topic(name, "Staffing", [plan.staffing_sentence()], tables)
            case "backtest":
                return Topic(
                    name,
                    "How good the forecasts are",
                    [plan.backtest_sentence(), SCORES_EXPLAINED],
                    {"Backtest": plan.scores.reset_index()},
                )
        raise InputError(f"There is no topic {name!r}.")

    def topics(
        self, names: Collection[str] = TOPICS, required: Collection[str] = ("arrivals",)
    ) -> list[Topic]:
        """One that the data cannot support gives its reason instead, unless it is required."""
        found = []
        for name in names:
            try:
                found.append(self.topic(name))
            except InputError as error:
                if name in required:
                    raise
                found.append(Topic(name, f"{name.capitalize()}: not done", [str(error)], {}))
        return found

    def receipt_lines(self) -> list[tuple[str, str]]:
        """Counts and reasons, without the examples that quote cells."""
        receipt = replace(self.arrivals.receipt, examples={})
        return [("Files", ", ".join(receipt.files)), *receipt.lines()]

    def settings_lines(self) -> list[tuple[str, str]]:
        """Those that are set, such as ("Plan: wrap seconds", "30")."""
        stored = self.settings.to_dict()
        lines = {"Axis": stored["axis"]}
        for part, own in stored.items():
            for name, value in own.items() if isinstance(own, dict) else ():
                if part != "fit" or name not in OPTIONS or self.settings.fit.takes(name):
                    lines[f"{part.capitalize()}: {name.replace('_', ' ')}"] = value
        return [(label, text) for label, value in lines.items() if (text := _in_words(value))]


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name} is {_in_words(values)}" for name, values in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)
