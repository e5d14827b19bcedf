"""Controls of two parts: a slider with its box, and design weights with their exponent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dash import html
from dash.development.base_component import Component

from rootunroot.analysis.dials import nearest_stop, stop_at
from rootunroot.analysis.settings.fit import WEIGHTINGS
from rootunroot.errors import is_number

from ..server.visit import Action, Props, Visit
from .control import Control, Reader, attempt
from .controls import Box, typed_number
from .fields import box, button, field, options, segments, slider

_OTHER, _FIRST_EXPONENT = "other", 2


@dataclass(frozen=True)
class Dial(Box):
    """A slider with a box for an exact value. An empty box means automatic."""

    stops: Reader[Sequence[float]] | None = None
    kind: str = "dial"

    def parts(self) -> list[Component]:
        auto = button(
            "Auto",
            f"reset-{self.id}",
            id=f"{self.id}-auto",
            className="auto",
            title="Choose it automatically",
        )
        return [box(self.id), auto, slider(f"{self.id}-slider")]

    def part_props(self, visit: Visit) -> Props:
        value, stops = self.value(visit), attempt(self.stops, visit, ())
        props = {**super().part_props(visit), f"{self.id}-auto.disabled": value is None}
        used = attempt(self.in_use, visit, value)
        if stops and used is not None:
            props[f"{self.id}-slider.max"] = max(len(stops) - 1, 1)
            props[f"{self.id}-slider.value"] = nearest_stop(stops, used)
        return props

    def part_actions(self) -> dict[str, Action]:
        return {**super().part_actions(), f"{self.id}-slider.value": self.slid}

    def slid(self, visit: Visit, position: Any) -> None:
        if self.stops and is_number(position):
            self.put(visit, stop_at(self.stops(visit), position))


@dataclass(frozen=True)
class Weights(Control):
    """A named weighting, or any exponent of the density."""

    disabled: Reader[bool] | None = None

    @property
    def _box(self) -> str:
        return self.id.replace("weights", "exponent")

    def parts(self) -> list[Component]:
        return [segments(self.id)]

    def layout(self) -> Component:
        help_text = "The weight is the density to this power."
        exponent = field(self._box, "Exponent", help_text, box(self._box), kind="inline")
        return html.Div([super().layout(), exponent], className="pair")

    def part_props(self, visit: Visit) -> Props:
        value, is_disabled = self.value(visit), attempt(self.disabled, visit, False)
        is_named = isinstance(value, str)
        offered = options({**WEIGHTINGS, _OTHER: "Other"})
        return {
            f"{self.id}.options": [{**option, "disabled": is_disabled} for option in offered],
            f"{self.id}.value": value if is_named else _OTHER,
            f"{self._box}.value": "" if is_named else f"{value:.10g}",
            f"{self._box}-field.hidden": is_named,
        }

    def part_actions(self) -> dict[str, Action]:
        return {f"{self.id}.value": self.picked, f"{self._box}.text": self.typed}

    def picked(self, visit: Visit, name: Any) -> None:
        self.put(visit, _FIRST_EXPONENT if name == _OTHER else name)

    def typed(self, visit: Visit, sent: Any) -> None:
        text = str(sent or "").strip()
        self.put(visit, typed_number(text, self.name, "Exponent") if text else _FIRST_EXPONENT)
