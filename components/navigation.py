"""The pages. Each stays in place once built, so its settings survive a visit to another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dash import Dash, Input, State, dcc, get_relative_path, html

from .callbacks import Changes, callback, outputs, own_path
from .inputs import Given
from .pages import explore, learn, review, smooth


@dataclass(frozen=True)
class Page:
    path: str
    name: str
    build: Callable[[], html.Div]
    built_with: str = ""
    """Another page that shares its callbacks."""


# The first is built at once, since the others use its data, and answers to any unknown address.
PAGES = (
    Page("/", "Explore", explore.layout),
    Page("/smooth", "Smooth", smooth.layout),
    Page("/compare", "Compare", review.compare_layout, "Plan"),
    Page("/plan", "Plan", review.plan_layout, "Compare"),
    Page("/learn", "Learn", learn.layout),
)


def links() -> html.Nav:
    return html.Nav(
        [
            dcc.Link(page.name, href=get_relative_path(page.path), id=f"link-{page.name}")
            for page in PAGES
        ]
    )


def layout() -> list[Any]:
    slots = [
        html.Div(
            page.build() if page is PAGES[0] else None,
            id=f"page-{page.name}",
            className="slot",
            hidden=True,
        )
        for page in PAGES
    ]
    return [dcc.Location(id="address"), dcc.Store(id="built", data=[0]), *slots]


def register(app: Dash) -> None:
    changes = [
        "built.data",
        *(f"page-{page.name}.children" for page in PAGES[1:]),
        *(f"page-{page.name}.hidden" for page in PAGES),
        *(f"link-{page.name}.className" for page in PAGES),
    ]
    given = {"path": Input("address", "pathname"), "built": State("built", "data")}

    @callback(app, outputs(changes), given)
    def turn_to(given: Given) -> Changes:
        path, built = "/" + own_path(given["path"]).split("/")[0], given["built"] or []
        current = next((page for page in PAGES if page.path == path), PAGES[0])
        made: Changes = {}
        for index, page in enumerate(PAGES):
            made[f"page-{page.name}.hidden"] = page is not current
            made[f"link-{page.name}.className"] = "current" * (page is current)
            if page.name in (current.name, current.built_with) and index not in built:
                made[f"page-{page.name}.children"] = page.build()
                made["built.data"] = built = [*built, index]
        return made
