"""What a lesson is, and the few kinds of plot that lessons draw."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rootunroot.core.arrays import Floats
from rootunroot.errors import is_number
from rootunroot.plot.theme import Figure, Theme, panel_title

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Choice:
    label: str
    labels: Mapping[Any, str]
    default: Any

    def allows(self, value: Any) -> bool:
        return (isinstance(value, str) or is_number(value)) and value in self.labels


@dataclass(frozen=True)
class Slide:
    label: str
    low: float
    high: float
    step: float
    default: float

    def allows(self, value: Any) -> bool:
        return is_number(value) and self.low <= value <= self.high


@dataclass(frozen=True)
class Picture:
    figure: Figure
    says: str
    """In Markdown, with what was computed."""
    explore: Mapping[str, Any] = field(default_factory=dict)
    """The link's settings that open the same sample in Explore."""


@dataclass(frozen=True)
class Lesson:
    name: str
    question: str
    text: str
    """Markdown, with formulas between dollar signs."""
    try_this: str
    controls: Mapping[str, Choice | Slide]
    draw: Callable[[Values, Theme], Picture]
    """The values are the controls', `seed`, and `done`: how many of the `batches` to show."""
    is_random: bool = True
    batches: int = 1
    dragged: tuple[str, str] | None = None
    """The controls that dragging the plot's first shape sets."""


def counts_choice(label: str, counts: Sequence[int], default: int) -> Choice:
    return Choice(label, {count: f"{count:,}" for count in counts}, default)


def line(
    name: str, x: Floats, y: Floats, colour: str, width: float = 2, dash: str = "solid", **more: Any
) -> Figure:
    """With no name, it stays out of the legend."""
    across, up = (np.ascontiguousarray(values, dtype=np.float32) for values in (x, y))
    style = {"color": colour, "width": width, "dash": dash}
    return {
        "name": name,
        "x": across,
        "y": up,
        "mode": "lines",
        "line": style,
        "showlegend": bool(name),
        "hoverinfo": "x+y",
        **more,
    }


def dots(name: str, x: Floats, y: Floats, colour: str, size: float = 6, **more: Any) -> Figure:
    return line(name, x, y, colour, mode="markers", marker={"color": colour, "size": size}, **more)


def panels(
    theme: Theme,
    *plots: tuple[str, list[Figure]],
    columns: int = 1,
    x_title: str = "",
    **layout: Any,
) -> Figure:
    """Titled plots in a grid. `layout` may add to any axis, as in yaxis2={...}."""
    columns = 1 if theme.narrow else columns
    gap = 0.15 if theme.large else 0.09
    rows, traces, annotations = -(-len(plots) // columns), [], []
    for index, (title, own) in enumerate(plots):
        (row, column), number = divmod(index, columns), str(index + 1) if index else ""
        left, top = column * (1 + gap) / columns, 1 - row * 1.13 / rows
        right = min(left + (1 + gap) / columns - gap, 1)
        x: Figure = {"domain": [left, right], "anchor": f"y{number}"}
        y = {"domain": [max(top - 1.13 / rows + 0.13, 0), top], "anchor": f"x{number}"}
        x |= {"title": {"text": x_title, "standoff": 4}} if row == rows - 1 else {}
        for name, axis in ((f"xaxis{number}", x), (f"yaxis{number}", y)):
            layout[name] = {**axis, "automargin": True, **layout.get(name, {})}
        traces += [{**trace, "xaxis": f"x{number}", "yaxis": f"y{number}"} for trace in own]
        annotations.append({**panel_title(title, title, "", top, theme), "x": left, "xshift": 0})
    legend = {"orientation": "h", "x": 0, "yref": "container", "y": 0.01, "yanchor": "bottom"}
    frame = {
        "template": theme.template,
        "margin": {"l": 50, "r": 20, "t": 36, "b": 46},
        "dragmode": False,
    }
    return {
        "data": traces,
        "layout": {
            **frame,
            "showlegend": True,
            "legend": legend,
            "annotations": annotations,
            **layout,
        },
    }
