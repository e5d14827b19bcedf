"""Settings in an address. Only those that differ from their defaults are written."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from rootunroot.analysis.explore import explore
from rootunroot.analysis.review import ReviewSettings
from rootunroot.analysis.uploads.datasets import Dataset, Datasets
from rootunroot.arrivals.calls.filters import Filters
from rootunroot.errors import InputError

from .fit import FitSettings

MANGLED = "Part of the link could not be understood, so the defaults are shown."

_LONGEST = 8000
_EXPLORE = {
    "example": None,
    "n": None,
    "seed": None,
    "axis": "day",
    **vars(FitSettings()),
    **Filters().written(),
}


def encode(values: Mapping[str, Any], defaults: Mapping[str, Any]) -> str:
    changed = {name: value for name, value in values.items() if value != defaults[name]}
    texts = {
        name: v if isinstance(v, str) else json.dumps(v, separators=(",", ":"))
        for name, v in changed.items()
    }
    return f"?{urlencode(texts, safe=':,')}" if texts else ""


def decode(search: str | None, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """Names that other sites add to links, such as utm_source, are passed over."""
    values = dict(defaults)
    for name, text in parse_qsl(
        (search or "")[:_LONGEST].removeprefix("?"), keep_blank_values=True
    ):
        if name in values:
            try:
                values[name] = json.loads(text)
            except (ValueError, RecursionError):
                values[name] = text
        elif not name.startswith(("utm_", "fbclid", "gclid")):
            raise InputError(MANGLED)
    return values


def explore_link(dataset: Dataset, settings: ReviewSettings) -> str:
    """Empty for an upload, since nothing from a user's file goes into an address."""
    values = {
        "n": dataset.n,
        "seed": dataset.seed,
        "axis": settings.axis or "day",
        **vars(settings.fit),
        **settings.filters.written(),
    }
    is_plain = dataset.example == Dataset().example and not encode(values, _EXPLORE)
    return (
        ""
        if dataset.tables or is_plain
        else encode({"example": dataset.example, **values}, _EXPLORE)
    )


def from_explore_link(search: str, datasets: Datasets) -> tuple[Dataset, ReviewSettings]:
    values = decode(search, _EXPLORE)
    try:
        dataset = Dataset(
            example=values["example"] or Dataset().example, n=values["n"], seed=values["seed"]
        )
        fit = FitSettings(**{name: values[name] for name in vars(FitSettings())})
        filters = Filters(**{name: values[name] for name in vars(Filters())})
        # Drawing it is the one sure check.
        explore(datasets.open(dataset, filters, values["axis"]), fit).band  # noqa: B018
    except (ValueError, TypeError, AttributeError, OverflowError):
        raise InputError(MANGLED) from None
    return dataset, ReviewSettings(filters=filters, axis=values["axis"], fit=fit)
