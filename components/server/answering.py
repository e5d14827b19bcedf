"""The one server callback: a tab's state and what its user did, to the new state and its page.

assets/state.js is the other half. It sends one request at a time, so changes keep their order.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

from dash import ClientsideFunction, Dash, Input, Output
from pydantic import Field

from rootunroot.analysis.uploads.datasets import Datasets
from rootunroot.analysis.uploads.state import Key, State
from rootunroot.analysis.uploads.store import new_key
from rootunroot.errors import InputError
from rootunroot.plot.theme import theme_for
from rootunroot.setting import Settings

from ..config import Preload
from ..pages.page import Page
from ..widgets.messages import complaints
from .actions import SHARED_ACTIONS
from .visit import Action, Props, Region, Visit

_MOST_DEEDS = 200


class _Deed(Settings):
    action: str
    """The name of an action, or the "id.property" of a control."""
    value: Any = None


class _Display(Settings):
    dark: bool = False
    narrow: bool = False
    large: bool = False


class _Request(Settings):
    number: Annotated[int, Field(ge=0, lt=2**53)]
    path: str
    state: dict[str, Any] | None = None
    owner: Key | None = None
    """For a new tab: that of the browser's other tabs, so that any can delete all its uploads."""
    deeds: Annotated[tuple[_Deed, ...], Field(max_length=_MOST_DEEDS)] = ()
    display: _Display = Field(default_factory=_Display)
    regions: dict[str, str] = Field(default_factory=dict)
    """The key of what each region now holds."""


def register(app: Dash, pages: Sequence[Page], datasets: Datasets, preload: Preload | None) -> None:
    actions: dict[str, Action] = dict(SHARED_ACTIONS)
    for page in pages:
        actions |= page.all_actions()
    for name in actions:
        if "." in name and not name.endswith(".text"):
            component, _, attribute = name.partition(".")
            watched = Input(component, attribute)
            app.clientside_callback(_script("changed"), watched, prevent_initial_call=True)
    app.clientside_callback(_script("answered"), Input("answer", "data"))

    @app.callback(Output("answer", "data"), Input("request", "data"), prevent_initial_call=True)
    def answer(sent: Any) -> dict[str, Any]:
        if not isinstance(sent, dict):
            raise InputError("The server cannot use that request. Reload the page.")
        request = _Request(**sent)
        first_part = request.path.strip("/").partition("/")[0]
        page = next((page for page in pages if page.path == f"/{first_part}"), pages[0])
        visit = _visit(request, datasets, preload)
        for deed in request.deeds:
            _do(visit, deed, {**actions, "open": page.open, "download": page.download})
        return {"number": request.number, **_shown(visit, page, request.regions)}


def _script(name: str) -> ClientsideFunction:
    return ClientsideFunction("rootunroot", name)


def _visit(request: _Request, datasets: Datasets, preload: Preload | None) -> Visit:
    visit = Visit(
        datasets, State(owner=request.owner or new_key()), theme_for(**request.display.written())
    )
    try:
        if request.state is not None:
            visit.change(State(**request.state))
        elif preload:
            visit.change(preload.state(datasets, visit.state.owner))
    except InputError as error:
        visit.complaints.append(InputError(f"This tab's settings could not be used. {error}"))
        with suppress(InputError):
            uploads = {n: v for n, v in (request.state or {}).items() if n in State.UPLOADS}
            visit.change(State(**uploads))
    return visit


def _do(visit: Visit, deed: _Deed, actions: Mapping[str, Action]) -> None:
    if deed.action not in actions:
        raise InputError("The page is from another release. Reload it.")
    before = visit.state
    try:
        actions[deed.action](visit, deed.value)
    except InputError as error:
        visit.complaints.append(error)
        visit.change(before)


def _shown(visit: Visit, page: Page, regions: Mapping[str, str]) -> dict[str, Any]:
    props: Props = {
        "page.children": Region(page.key(visit), lambda: page.layout(visit)),
        **page.all_props(visit),
    }
    if visit.complaints:
        visit.effects["complaints"] = complaints(visit.complaints, page.titles())
    is_new_page = regions.get("page") != page.key(visit)
    built, keys = {}, {}
    for name, region in [(n, value) for n, value in props.items() if isinstance(value, Region)]:
        del props[name]
        holder = name.removesuffix(".children")
        keys[holder] = region.key
        if is_new_page or regions.get(holder) != region.key:
            built[holder] = region.build()
    return {
        "state": visit.state.model_dump(mode="json", exclude_defaults=True),
        "regions": keys,
        "built": built,
        "props": props,
        "link": page.link(visit),
        "effects": visit.effects,
    }
