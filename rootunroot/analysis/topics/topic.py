"""What a topic is: one question's sentences, tables and figures, for every interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import pandas as pd

from rootunroot.analysis.review import Review
from rootunroot.plot.theme import Figure, Theme


@dataclass(frozen=True)
class Table:
    """It is worked out only when it is shown or taken. It never holds a raw row."""

    name: str
    """Also its sheet in the workbook, so at most 31 characters, and not another topic's."""
    make: Callable[[], pd.DataFrame]
    is_shown: bool = False
    """Whether it is short enough to read. The others are only for download."""
    formats: Mapping[str, str] = field(default_factory=dict)
    """By column, such as ".1%". Other numbers are shown whole."""
    headings: Mapping[str, str] = field(default_factory=dict)
    """By column, where its name with spaces will not do."""

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self.make()


@dataclass(frozen=True)
class Plot:
    figure: Figure
    height: int = 320
    """In pixels."""


@dataclass(frozen=True)
class Brief:
    """A topic's part in the first screen of the report, for a reader who goes no further."""

    question: str
    """Such as "What happened", "What is coming", "What it takes" or "Would it have worked"."""
    sentence: str
    figures: Mapping[str, str] = field(default_factory=dict)
    """Up to three numbers by their labels, such as {"answered in 20 s": "47%"}."""
    doubt: str = ""
    """How far to trust that, even where nothing is amiss."""


class Topic(ABC):
    """Any method may raise an `InputError`, if the data cannot support the topic."""

    label: ClassVar[str]
    """A word or two, for its tab and for saying that it was not done."""
    page: ClassVar[str]
    """The page that shows it."""
    method: ClassVar[str] = ""
    """How it is worked out, in a few plain sentences. The report gives these last."""
    lead: ClassVar[int] = 1
    """How many of its sentences a page puts above the plots."""

    def __init__(self, review: Review) -> None:
        self.review, self.arrivals, self.settings = review, review.arrivals, review.settings

    @abstractmethod
    def title(self) -> str:
        """The answer in one line."""

    @abstractmethod
    def sentences(self) -> list[str]:
        """The findings, the largest first."""

    @abstractmethod
    def tables(self) -> list[Table]:
        """The first is the main one, which a command writes as its CSV."""

    @abstractmethod
    def script(self) -> list[str]:
        """Lines of Python that give its numbers from `arrivals`, with public names only."""

    def shown_tables(self) -> list[Table]:
        """Those that are short enough to read, and not empty."""
        return [table for table in self.tables() if table.is_shown and len(table.frame)]

    def plots(self, theme: Theme) -> list[Plot]:
        return []

    def key_figures(self) -> Mapping[str, str]:
        """A few large numbers by their labels, which a page shows above the plots."""
        return {}

    def brief(self) -> Brief | None:
        return None

    def doubts(self) -> list[str]:
        """What a reader should not take on trust. Every interface shows these with the result."""
        return []
