"""A lesson's controls. Each shows the value that is drawn, whatever was typed."""

from dataclasses import replace
from functools import partial
from typing import Any

from dash import html

from rootunroot.errors import is_number

from ...lessons import LESSONS
from ...lessons.lesson import Choice, Lesson, Slide
from ...server.actions import fields_of
from ...server.visit import Action, Props, Visit
from ...widgets.controls import typed_number
from ...widgets.fields import box, field, segments, slider
from .place import Place, go_to, place_of

_DECIMALS = 6  # Enough for any step, and it drops the rounding error of their sum.


def _id(lesson: Lesson, name: str) -> str:
    return f"{lesson.name}-{name}"


def layout(lesson: Lesson) -> list[html.Div]:
    """The lesson's controls, with no values."""
    fields = []
    for name, control in lesson.controls.items():
        own = _id(lesson, name)
        if isinstance(control, Choice):
            fields.append(field(own, control.label, "", segments(own, control.labels)))
        else:
            track = slider(f"{own}-slider", control.low, control.high, control.step)
            fields.append(field(own, control.label, "", box(own), track, kind="slide"))
    return fields


def show(place: Place) -> Props:
    """Their values."""
    props: Props = {}
    for name, control in place.lesson.controls.items():
        own = _id(place.lesson, name)
        value = place.values[name]
        if isinstance(control, Choice):
            props[f"{own}.value"] = value
        else:
            props |= {f"{own}.value": f"{value:g}", f"{own}-slider.value": value}
    return props


def actions() -> dict[str, Action]:
    """What each control of every lesson does."""
    found: dict[str, Action] = {"lesson-plot.relayoutData": _dragged}
    for lesson in LESSONS.values():
        for name, control in lesson.controls.items():
            own = _id(lesson, name)
            move = partial(_move, lesson, name)
            if isinstance(control, Choice):
                found[f"{own}.value"] = move
            else:
                found |= {f"{own}.text": move, f"{own}-slider.value": move}
    return found


def _move(lesson: Lesson, name: str, visit: Visit, value: Any) -> None:
    place = place_of(visit)
    control = lesson.controls[name]
    if place.lesson is not lesson:
        return  # The page has turned since.
    if isinstance(control, Slide):
        text = str(value).strip()
        if text:
            value = _nearest(control, typed_number(text, name, control.label))
        else:
            value = control.default
    go_to(visit, place.moved(**{name: value}))


def _nearest(control: Slide, value: float) -> float:
    """On the slider's steps, and within its range."""
    inside = min(max(value, control.low), control.high)
    steps = round((inside - control.low) / control.step)
    return round(min(control.low + steps * control.step, control.high), _DECIMALS)


def _dragged(visit: Visit, relayout: Any) -> None:
    lesson = place_of(visit).lesson
    for name, axis in zip(lesson.dragged or (), "xy", strict=False):
        if is_number(anchor := fields_of(relayout).get(f"shapes[0].{axis}anchor")):
            _move(lesson, name, visit, anchor)
            place = place_of(visit)
            go_to(visit, replace(place, drags=place.drags + 1))
