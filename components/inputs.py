"""The shape of every value that a browser sends. What each may mean is checked in `analysis`."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import AfterValidator, Field, InstanceOf, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from rootunroot.errors import InputError

Given = dict[str, Any]
"""A callback's inputs, by the names that it gave them."""


def _moderate(number: float) -> float:
    if not abs(number) < 1e100:
        raise ValueError("not a finite number of a usable size")
    return number


_Text = Annotated[str, Field(max_length=20_000)]
_Whole = Annotated[int, Field(gt=-(2**63), lt=2**63)]
# A float field would also take whole numbers that are too large to be written back as JSON.
_Number = _Whole | Annotated[InstanceOf[float], AfterValidator(_moderate)]
_Plain = bool | _Number | _Text | None
_Texts = Annotated[list[_Text], Field(max_length=10_000)]
_Corner = Annotated[list[_Number], Field(min_length=2, max_length=2)]


class _Dataset(TypedDict):
    owner: _Text
    tables: _Texts
    reading: dict[str, _Plain | _Texts]
    example: _Text
    n: _Whole | None
    seed: _Whole | None
    start: NotRequired[_Text | None]


class _Upload(TypedDict):
    owner: _Text
    tables: _Texts
    errors: _Texts


class _Question(TypedDict):
    dataset: _Dataset
    field: Literal["time", "count", "sheet", "day_first", "decimal"]
    answers: list[_Plain | _Texts]


class _Point(TypedDict, total=False):
    x: _Plain
    customdata: _Whole | _Text | None


class _Click(TypedDict):
    points: Annotated[list[_Point], Field(min_length=1)]


class _Lasso(TypedDict, total=False):
    lassoPoints: dict[str, list[_Number]]


class _LeftOut(TypedDict, total=False):
    rows: list[_Whole]
    regions: list[Annotated[list[_Corner], Field(min_length=1)]]


class _Lesson(TypedDict):
    name: _Text
    seed: _Whole


class _Progress(_Lesson):
    done: _Whole
    link: _Text


_SHAPES: dict[tuple[str, ...], Any] = {
    ("dataset", "explored", "upload", "table"): _Dataset,
    ("uploaded",): _Upload,
    ("pending",): _Question,
    ("click",): _Click,
    ("lasso",): _Lasso,
    ("gone",): _LeftOut,
    ("opened",): _Lesson,
    ("state",): _Progress,
    ("where",): dict[_Text, _Texts],
    ("display", "drag"): dict[str, Any],
    ("opened-at",): Annotated[list[_Text], Field(min_length=2, max_length=2)],
    ("without", "extras", "ticks", "group-values", "read-time", "review-groups"): _Texts,
    ("weekdays", "built"): list[_Whole],
    ("buttons", "take", "controls"): list[_Plain],
    ("load",): list[str | None],
    ("saved-settings",): str,
    ("path", "search", "source", "x", "y", "group", "review-by"): _Text,
    ("bins-slider", "amount-slider", "bandwidth-slider", "kernel-at"): _Number,
}
_BY_NAME = {name: TypeAdapter(shape | None) for names, shape in _SHAPES.items() for name in names}
_OTHERWISE: TypeAdapter[Any] = TypeAdapter(_Plain)


def checked(given: Given) -> Given:
    for name, value in given.items():
        try:
            _BY_NAME.get(name, _OTHERWISE).validate_python(value, strict=True)
        except ValidationError:
            raise InputError(
                f'The server cannot use what was sent for "{name}". Change it, or reload the page.'
            ) from None
    return given
