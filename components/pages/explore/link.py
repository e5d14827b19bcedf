"""Explore's address, which holds an example and the settings of its picture."""

from typing import Any

from rootunroot.analysis.settings.all import AllSettings
from rootunroot.analysis.settings.links import MANGLED, decode, encode
from rootunroot.errors import InputError

from ...server.actions import fields_of
from ...server.visit import Visit
from .fit import exploration

_PARTS = ("example", "fit", "filters")


def search(visit: Visit) -> str:
    settings = visit.settings
    if visit.state.calls or visit.state.saved_reading:
        return ""
    try:
        settings = visit.review.settings  # Only filters on the example's own columns.
    except InputError:
        return ""
    values = {"axis": settings.axis} if settings.axis else {}
    for part in _PARTS:
        values |= settings.part(part).not_default()
    return encode({"example": settings.example.example, **values}) if values else ""


def follow(visit: Visit, address: Any) -> None:
    """Only when the page is loaded: an address from the tab's own history is out of date."""
    given = str(fields_of(address).get("search") or "")
    if not (given and address.get("is_first")) or given == search(visit):
        return
    if visit.state.calls:
        raise InputError("Your upload stays loaded. Open the link in a new tab to see its example.")
    defaults = AllSettings()
    names = {name for part in _PARTS for name in type(defaults.part(part)).model_fields}
    try:
        values = decode(given, {"axis", *names})
        visit.set("", axis=values.get("axis"))
        for part in _PARTS:
            own = defaults.part(part).written()
            visit.set(part, **{name: values.get(name, default) for name, default in own.items()})
        exploration(visit).band  # noqa: B018  Drawing it is the one sure check.
    except InputError:
        raise InputError(MANGLED) from None
