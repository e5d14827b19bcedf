"""The pages. Each stays in place once built, so its settings survive a visit to another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dash import (
    Dash,
    Input,
    Output,
    State,
    dcc,
    get_relative_path,
    html,
    no_update,
    strip_relative_path,
)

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
    @app.callback(
        output={
            "built": Output("built", "data"),
            "contents": [Output(f"page-{page.name}", "children") for page in PAGES[1:]],
            "hidden": [Output(f"page-{page.name}", "hidden") for page in PAGES],
            "links": [Output(f"link-{page.name}", "className") for page in PAGES],
        },
        inputs={"path": Input("address", "pathname"), "built": State("built", "data")},
    )
    def turn_to(path: str | None, built: list[int]) -> dict[str, Any]:
        paths = [page.path for page in PAGES]
        first_part = "/" + (strip_relative_path(path) or "").split("/")[0]
        current = paths.index(first_part) if first_part in paths else 0
        needed = (PAGES[current].name, PAGES[current].built_with)
        new = [i for i, page in enumerate(PAGES) if page.name in needed and i not in built]
        return {
            "built": built + new if new else no_update,
            "contents": [page.build() if i in new else no_update for i, page in enumerate(PAGES)][
                1:
            ],
            "hidden": [page is not PAGES[current] for page in PAGES],
            "links": ["current" * (page is PAGES[current]) for page in PAGES],
        }
