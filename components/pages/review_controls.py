"""The controls of Compare and Plan, and the settings that they stand for."""

from typing import Any

from dash import dcc, get_relative_path, html

from rootunroot.analysis.comparing import CompareSettings
from rootunroot.analysis.plan import PlanSettings
from rootunroot.analysis.review import Review, ReviewSettings
from rootunroot.analysis.uploads.datasets import Dataset, Datasets
from rootunroot.errors import InputError, is_number

from .. import filter_panel, fit_panel
from ..callbacks import states
from ..inputs import Given
from ..widgets.fields import dropdown, field, fold, number, segments

COMPARE = tuple(vars(CompareSettings()))
PLAN = tuple(vars(PlanSettings()))

NAMES = tuple(f"review-{name}" for name in (*COMPARE, *PLAN))
EXPLORED = states([*fit_panel.INPUTS, *filter_panel.INPUTS]) | states(["dataset", "where"], "data")
"""What these pages take over from Explore."""
_PERCENTAGES = ("target", "shrinkage", "max_occupancy")
_NUMBERS = {
    "days": ("Days ahead", "From the first day on."),
    "handle_seconds": ("Handle time, s", "Empty takes it from the answered calls."),
    "wrap_seconds": ("Wrap-up, s", "Added to each call."),
    "target": ("Service target, %", "The share of calls to answer in time."),
    "within_seconds": ("Within, s", "What counts as in time."),
    "patience_seconds": ("Patience, s", "How long callers wait on average. Empty is for ever."),
    "shrinkage": ("Shrinkage, %", "Paid time away from the phones."),
    "max_occupancy": ("Most occupancy, %", "A cap on the time spent on calls."),
}


def _source(page: str) -> html.Section:
    link = dcc.Link(
        "Change the data, filters or smoother in Explore",
        href=get_relative_path("/"),
        className="help",
    )
    source = html.P(id=f"{page}-source", className="source")
    return html.Section(html.Div([source, html.P(id=f"{page}-filters", className="help"), link]))


def compare_rail() -> list[Any]:
    controls = [
        field("review-by", "Split by", "A column, or the calendar.", dropdown("review-by", {})),
        field(
            "review-recent_weeks",
            "Recent weeks",
            "The last ones in the data.",
            number("review-recent_weeks", 4),
            kind="inline",
        ),
        field(
            "review-groups",
            "Groups",
            "The first that you pick is the reference.",
            dropdown(
                "review-groups",
                {},
                multi=True,
                searchable=True,
                clearable=True,
                placeholder="The main ones",
            ),
        ),
        field(
            "review-on",
            "Compare",
            "Shape ignores how many arrive in all.",
            segments("review-on", {"shape": "Shape", "volume": "Volume"}, "shape"),
        ),
    ]
    return [_source("compare"), html.Section(controls)]


def plan_rail() -> list[Any]:
    shown = values(CompareSettings(), PlanSettings())
    boxes = {
        name: field(f"review-{name}", *texts, number(f"review-{name}", shown[name]), kind="inline")
        for name, texts in _NUMBERS.items()
    }

    def text(name: str, label: str, help_text: str, example: str) -> html.Div:
        return field(
            f"review-{name}",
            label,
            help_text,
            dcc.Input(id=f"review-{name}", debounce=True, className="text", placeholder=example),
        )

    interval = field(
        "review-minutes",
        "Interval",
        "For the forecast and the agents.",
        segments("review-minutes", {m: f"{m} min" for m in (15, 30, 60)}, 30),
    )
    return [
        _source("plan"),
        html.Section(
            [
                interval,
                *(
                    boxes[name]
                    for name in ("days", "handle_seconds", "target", "within_seconds", "shrinkage")
                ),
            ]
        ),
        fold(
            "More on staffing",
            *(boxes[name] for name in ("wrap_seconds", "patience_seconds", "max_occupancy")),
        ),
        fold(
            "First day, and this morning",
            text("start", "First day", "Empty is the day after the data.", "YYYY-MM-DD"),
            text(
                "so_far",
                "Its counts so far",
                "One for each interval from opening. They update the rest of the day.",
                "12, 30, 41",
            ),
        ),
    ]


def review_of(datasets: Datasets, given: Given) -> Review:
    dataset, arrivals = Dataset.from_json(given["dataset"]), filter_panel.selected(datasets, given)
    settings = ReviewSettings(
        dataset.reading,
        filter_panel.chosen(arrivals),
        given["axis"],
        fit_panel.turned(given, (), arrivals),
        *_settings_of(given),
    )
    return datasets.review(dataset, settings)


def _settings_of(given: Given) -> tuple[CompareSettings, PlanSettings]:
    plan = {
        name: given[f"review-{name}"] for name in PLAN if given[f"review-{name}"] not in (None, "")
    }
    for name in set(_PERCENTAGES) & set(plan):
        if not is_number(plan[name]):
            raise InputError(f"{_NUMBERS[name][0]} must be a number.")
        plan[name] /= 100
    compare = {
        name: given[f"review-{name}"] for name in COMPARE if given[f"review-{name}"] is not None
    }
    return CompareSettings(**compare), PlanSettings(**plan)


def values(compare: CompareSettings, plan: PlanSettings) -> dict[str, Any]:
    shown = {**vars(compare), **vars(plan), "groups": list(compare.groups)}
    return {
        name: round(100 * value, 6) if name in _PERCENTAGES else value
        for name, value in shown.items()
    }
