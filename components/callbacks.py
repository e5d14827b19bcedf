"""The one form that server callbacks take: checked inputs by name in, changes by name out."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from dash import Dash, Input, Output, State, ctx, get_relative_path, no_update

from .inputs import Given, checked

Changes = dict[str, Any]
"""New values by "id.property". Whatever is left out stays as it is."""

Respond = Callable[[Given], Changes]


def outputs(names: Iterable[str], prefix: str = "") -> dict[str, Output]:
    return {name: Output(prefix + name.split(".")[0], name.split(".")[1]) for name in names}


def inputs(names: Iterable[str], part: str = "value", prefix: str = "") -> dict[str, Input]:
    return {name: Input(prefix + name, part) for name in names}


def states(names: Iterable[str], part: str = "value", prefix: str = "") -> dict[str, State]:
    return {name: State(prefix + name, part) for name in names}


def callback(
    app: Dash, changes: Mapping[str, Any], given: Mapping[str, Any], **options: Any
) -> Callable[[Respond], None]:
    def register(respond: Respond) -> None:
        # Dash takes a callback that changes nothing only if it is given no outputs at all.
        named = {"output": dict(changes)} if changes else {}

        @app.callback(**named, inputs={"given": dict(given)}, **options)
        def answer(given: Given) -> Changes | None:
            made = respond(checked(given))
            return {name: made.get(name, no_update) for name in changes} or None

    return register


def moved() -> set[str]:
    """The ids of the components whose change called this callback."""
    return set(map(str, ctx.triggered_prop_ids.values()))


def own_path(address: str | None) -> str:
    """Without the URL prefix or outer slashes. Dash's own function raises on foreign paths."""
    return f"{address or ''}/".removeprefix(get_relative_path("/")).strip("/")
