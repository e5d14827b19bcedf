"""A column's labels with the arrivals under each, for questions that a filter answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from rootunroot.arrivals import sql
from rootunroot.arrivals.columns.column import Column
from rootunroot.arrivals.guessing.doubt import Rival
from rootunroot.arrivals.guessing.excerpt import code_sql, label_sql


@dataclass(frozen=True)
class Label:
    """One value of a column, whatever its spaces and letter case."""

    key: str
    """As `label_sql` gives it."""
    code: int
    """As an excerpt holds it."""
    text: str
    arrivals: float


def labels_of(
    rows: str, columns: Sequence[Column], has_unread: bool = True
) -> dict[Column, list[Label]]:
    """The labels of each column on all usable rows, largest first.

    Where no row is unread, no time need be parsed to know the usable ones.
    """
    if not columns:
        return {}
    of_each = (
        f"""SELECT {number}, {label_sql(column)}, {code_sql(column)},
                   min(trim(coalesce({column.sql}, ''))), sum(arrivals)::DOUBLE AS total
            FROM combinations GROUP BY 2, 3"""
        for number, column in enumerate(columns)
    )
    usable = "moment IS NOT NULL" if has_unread else "true"
    cells = ", ".join(column.sql for column in columns)
    labels = sql.fetch(
        f"""WITH combinations AS MATERIALIZED (SELECT {cells}, sum(weight) AS arrivals FROM {rows}
                                               WHERE {usable} GROUP BY {cells})
            FROM ({" UNION ALL ".join(of_each)}) ORDER BY 5 DESC, 2"""
    )
    found: dict[Column, list[Label]] = {column: [] for column in columns}
    for number, *label in labels:
        found[columns[number]].append(Label(*label))
    return found


def keeping(words: str, column: Column, labels: Sequence[Label]) -> Rival:
    """The reading that keeps only the rows with these labels."""
    where = {column.name: [label.text for label in labels]}
    return Rival(words, sum(label.arrivals for label in labels), {"where": where})
