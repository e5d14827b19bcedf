"""What a control is: a setting's view, which always shows the value that the result uses."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeVar

from dash import html
from dash.development.base_component import Component

from rootunroot.analysis.settings.all import AllSettings
from rootunroot.errors import InputError
from rootunroot.setting import Settings, Shown

from ..server.visit import Action, Props, Visit
from .fields import field, fold

Result = TypeVar("Result")
Reader = Callable[[Visit], Result]

_DEFAULTS = AllSettings()
_PREFIXES = {"": "", "fit": "", "filters": "", "views": "", "example": "", "reading": "read-"}


def attempt(read: Reader[Result] | None, visit: Visit, otherwise: Any) -> Result:
    """A control must show even where the result cannot, so that the cause can be undone."""
    try:
        return read(visit) if read else otherwise
    except InputError:
        return otherwise


class Widget(ABC):
    """A part of a page that shows some of the state, and may change it."""

    @abstractmethod
    def layout(self) -> Component:
        """With no values: `show` gives those."""

    @abstractmethod
    def show(self, visit: Visit) -> Props: ...

    def actions(self) -> dict[str, Action]:
        """By a button's action, a Dash component's "id.property", or a box's "id.text"."""
        return {}

    def controls(self) -> list["Control"]:
        return []


@dataclass(frozen=True)
class Control(Widget):
    part: str
    """Of `AllSettings`."""
    name: str
    _: KW_ONLY
    hidden: Reader[bool] | None = None
    help: Reader[str] | None = None
    """In place of the setting's own."""
    in_use: Reader[Any] | None = None
    """What the result uses, where the setting leaves that open or the data adjusts it."""
    clears: tuple[str, ...] = ()
    """Settings of the same part that a change sends back to their defaults."""
    then: Callable[[Visit], None] | None = None
    """What else a change does."""
    kind: str = ""
    """The field's class in the stylesheet."""

    @property
    def id(self) -> str:
        return _PREFIXES.get(self.part, f"{self.part}-") + self.name

    @property
    def model(self) -> type[Settings]:
        return type(_DEFAULTS.part(self.part))

    @property
    def shown(self) -> Shown:
        return self.model.shown()[self.name]

    @property
    def label(self) -> str:
        return self.shown.title

    def default(self, name: str | None = None) -> Any:
        return _DEFAULTS.part(self.part).written_value(name or self.name)

    def value(self, visit: Visit) -> Any:
        """As people write it."""
        return visit.settings.part(self.part).written_value(self.name)

    def put(self, visit: Visit, value: Any) -> None:
        if value == self.value(visit):
            return
        cleared = {name: self.default(name) for name in self.clears}
        self.store(visit, {**cleared, self.name: value})
        if self.then:
            self.then(visit)

    def store(self, visit: Visit, values: dict[str, Any]) -> None:
        visit.set(self.part, **values)

    def reset(self, visit: Visit, _: Any = None) -> None:
        self.put(visit, self.default())

    @abstractmethod
    def parts(self) -> list[Component]:
        """What lies between the label and the help."""

    @abstractmethod
    def part_props(self, visit: Visit) -> Props: ...

    @abstractmethod
    def part_actions(self) -> dict[str, Action]: ...

    def layout(self) -> Component:
        return field(self.id, self.label, self.shown.help, *self.parts(), kind=self.kind)

    def show(self, visit: Visit) -> Props:
        props = self.part_props(visit)
        if self.hidden:
            props[f"{self.id}-field.hidden"] = attempt(self.hidden, visit, False)
        if self.help:
            props[f"{self.id}-help.children"] = attempt(self.help, visit, self.shown.help)
        return props

    def actions(self) -> dict[str, Action]:
        return {f"reset-{self.id}": self.reset, **self.part_actions()}

    def controls(self) -> list["Control"]:
        return [self]


@dataclass(frozen=True)
class Group(Widget):
    """Widgets in a section of the rail or, with a title, in a fold."""

    widgets: Sequence[Widget]
    title: str = ""
    _: KW_ONLY
    hidden: Reader[bool] | None = None
    id: str = ""
    """Needed for `hidden`."""

    def layout(self) -> Component:
        parts = [widget.layout() for widget in self.widgets]
        props: dict[str, Any] = {"id": self.id} if self.id else {}
        return fold(self.title, *parts, **props) if self.title else html.Section(parts, **props)

    def show(self, visit: Visit) -> Props:
        is_hidden = attempt(self.hidden, visit, False)
        props: Props = {f"{self.id}.hidden": is_hidden} if self.hidden else {}
        for widget in () if is_hidden else self.widgets:
            props |= widget.show(visit)
        return props

    def actions(self) -> dict[str, Action]:
        return {name: act for widget in self.widgets for name, act in widget.actions().items()}

    def controls(self) -> list[Control]:
        return [control for widget in self.widgets for control in widget.controls()]
