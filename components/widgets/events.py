"""What Plotly says of a click or a lasso, checked."""

from typing import Any

from pydantic import ConfigDict, Field

from rootunroot.setting import Settings

from ..server.actions import fields_of


class _Event(Settings):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=False)


class Point(_Event):
    x: float | str | None = None
    y: float | str | None = None
    customdata: int | str | None = None


class _Click(_Event):
    points: tuple[Point, ...] = Field(min_length=1)


class _Lasso(_Event):
    lassoPoints: dict[str, tuple[float, ...]] = Field(default_factory=dict)


def clicked_point(click: Any) -> Point:
    return _Click(**fields_of(click)).points[0]


def lasso_corners(selection: Any) -> list[tuple[float, float]]:
    corners = _Lasso(**fields_of(selection)).lassoPoints
    return list(zip(corners.get("x", ()), corners.get("y", ()), strict=False))
