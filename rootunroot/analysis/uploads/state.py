"""All that a browser's tab holds: the uploads' keys and the settings, never rows."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field

from rootunroot.analysis.settings.all import AllSettings
from rootunroot.arrivals.calls.reading import Reading
from rootunroot.setting import Settings

from .datasets import Dataset
from .store import new_key

_MOST_FILES = 10_000

Key = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
Keys = Annotated[tuple[Key, ...], Field(max_length=_MOST_FILES)]
Slot = Literal["calls", "smooth"]
"""Smooth can hold a table of its own, beside the calls that every other page uses."""

READING_PART: dict[Slot, str] = {"calls": "reading", "smooth": "smooth_reading"}


class Answer(Settings):
    label: str
    files: Keys
    """What would then be loaded."""
    reading: Reading
    keywords: dict[str, Any] = Field(default_factory=dict)
    """Those of a `Question`'s answer."""


class Pending(Settings):
    """A change of the data that waits for an answer. Until then, what was loaded stays."""

    slot: Slot
    question: str
    answers: tuple[Answer, ...]


class State(Settings):
    UPLOADS: ClassVar = ("owner", "calls", "smooth")

    owner: Key = Field(default_factory=new_key)
    calls: Keys = ()
    smooth: Keys = ()
    pending: Pending | None = None
    settings: AllSettings = Field(default_factory=AllSettings)
    saved_reading: Reading | None = None
    """From a settings file, and meant for the next data that is loaded."""
    lesson: dict[str, Any] = Field(default_factory=dict)
    """Learn's place, which its page checks."""

    def replaced(self, **values: Any) -> Self:
        return self.model_copy(update=values)

    def files(self, slot: Slot) -> tuple[str, ...]:
        return self.calls if slot == "calls" else self.smooth

    def reading(self, slot: Slot) -> Reading:
        return getattr(self.settings, READING_PART[slot])

    def dataset(self, slot: Slot = "calls") -> Dataset:
        if files := self.files(slot):
            return Dataset(self.owner, files, self.reading(slot))
        return Dataset(example=self.settings.example)

    def all_files(self) -> set[str]:
        waiting = self.pending.answers if self.pending else ()
        return {*self.calls, *self.smooth, *(key for answer in waiting for key in answer.files)}
