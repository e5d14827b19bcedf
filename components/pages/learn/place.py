"""Where a tab is in the lessons."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rootunroot.analysis.examples import SEEDS
from rootunroot.errors import InputError

from ...lessons import LESSONS
from ...lessons.lesson import Lesson
from ...server.actions import fields_of
from ...server.visit import Visit

FIRST = next(iter(LESSONS.values()))


@dataclass(frozen=True)
class Place:
    lesson: Lesson
    values: dict[str, Any]
    """Its controls', and the seed."""
    done: int = 1
    """How many of its batches are shown."""

    @classmethod
    def start(cls, lesson: Lesson) -> "Place":
        defaults = {name: control.default for name, control in lesson.controls.items()}
        return cls(lesson, {**defaults, "seed": 1})

    def moved(self, /, **values: Any) -> "Place":
        """With other values, which are checked."""
        for name, value in values.items():
            if name == "seed":
                is_allowed = type(value) is int and 0 <= value < SEEDS
            else:
                is_allowed = name in self.lesson.controls and self.lesson.controls[name].allows(
                    value
                )
            if not is_allowed:
                raise InputError(f"This lesson cannot show that {name}.")
        return Place(self.lesson, {**self.values, **values})

    def not_default(self) -> dict[str, Any]:
        defaults = Place.start(self.lesson).values
        return {name: value for name, value in self.values.items() if value != defaults[name]}


def place_of(visit: Visit) -> Place:
    stored = visit.state.lesson
    start = Place.start(LESSONS.get(str(stored.get("name")), FIRST))
    with suppress(InputError):
        values, done = start.moved(**fields_of(stored.get("values"))).values, stored.get("done")
        is_sound = type(done) is int and 1 <= done <= start.lesson.batches
        return Place(start.lesson, values, done if is_sound else 1)  # type: ignore[arg-type]
    return start


def go_to(visit: Visit, place: Place) -> None:
    stored = {"name": place.lesson.name, "values": place.not_default(), "done": place.done}
    visit.change(visit.state.replaced(lesson=stored))
