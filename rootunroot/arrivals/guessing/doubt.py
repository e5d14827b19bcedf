"""Rival readings: when they are worth a question, and questions that a filter answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

from rootunroot.arrivals import sql
from rootunroot.arrivals.files.table import column_index
from rootunroot.errors import Question

MATERIAL_SHARE = 0.05
"""A rival that moves the total by more than this is asked about. A smaller doubt is a note."""


@dataclass(frozen=True)
class Rival:
    """One way to read a table, the arrivals that it gives, and the keywords that choose it."""

    words: str
    total: float
    keywords: Mapping[str, Any] = field(default_factory=dict)

    @property
    def label(self) -> str:
        """The answer as it is offered, with its total."""
        return f"{self.words} ({self.total:,.0f} arrivals)"


class RowDoubt(TypedDict):
    """A question that any `where` filter on `column` answers. It is plain JSON, to be stored."""

    column: str
    question: str
    answers: dict[str, dict[str, Any]]


@dataclass
class Findings:
    """SQL for rows after a step of the survey, with what the user must be told or asked."""

    rows: str
    notes: list[str] = field(default_factory=list)
    doubts: list[RowDoubt] = field(default_factory=list)

    def set_aside(self, condition: str, reason: str) -> None:
        """Leave the rows that meet `condition` unused, with `reason` in their column `aside`."""
        applies = f"moment IS NOT NULL AND ({condition})"
        moment = f"CASE WHEN {applies} THEN NULL ELSE moment END"
        aside = f"CASE WHEN {applies} THEN {sql.literal(reason)} ELSE aside END"
        self.rows = f"(SELECT * REPLACE ({moment} AS moment, {aside} AS aside) FROM {self.rows})"


def is_material(*totals: float) -> bool:
    """Whether the choice among readings with these totals matters enough to ask."""
    return max(totals) > (1 + MATERIAL_SHARE) * min(totals)


def question_of(text: str, rivals: Iterable[Rival]) -> Question:
    """The question, with the likeliest reading first."""
    return Question(text, {rival.label: rival.keywords for rival in rivals})


def row_doubt(column: str, text: str, rivals: Iterable[Rival]) -> RowDoubt:
    """The question, kept until the filters are known."""
    return RowDoubt(column=column, question=text, answers=question_of(text, rivals).answers)


def ask_unanswered(
    doubts: Sequence[RowDoubt], columns: Sequence[str], filtered: Iterable[str]
) -> None:
    """Raise the first doubt whose column is not among the `filtered` ones."""
    if not doubts:
        return
    answered = {columns[column_index(columns, name)] for name in filtered}
    for doubt in doubts:
        if doubt["column"] not in answered:
            raise Question(doubt["question"], doubt["answers"])
