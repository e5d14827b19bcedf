"""Outgoing and internal calls among the incoming ones, where a column states the direction."""

from collections.abc import Sequence
from dataclasses import replace

from rootunroot.arrivals import sql
from rootunroot.arrivals.columns.column import Column
from rootunroot.arrivals.files.table import listed
from rootunroot.arrivals.guessing.doubt import Rival, RowDoubt, is_material, row_doubt
from rootunroot.arrivals.guessing.excerpt import label_sql
from rootunroot.arrivals.guessing.names import direction_of, says_direction

from .labels import keeping, labels_of

_MOST_DIRECTIONS = 12  # In, out and internal, each perhaps answered, missed or forwarded.


def direction_doubts(
    columns: Sequence[Column], rows: str, is_merged: bool
) -> tuple[list[RowDoubt], list[str]]:
    """The question that a column of mixed directions raises, or the note where few rows go out."""
    for column, labels in labels_of(rows, list(filter(_states_direction, columns))).items():
        directions = {label: direction_of(label.text, column.name) for label in labels}
        kept = [label for label in labels if directions[label] != "out"]
        if says_direction(column.name) and len(kept) == len(labels):
            kept = [label for label in labels if directions[label] == "in" or not label.key]
        elif not says_direction(column.name) and "in" not in directions.values():
            continue
        if len(kept) in (0, len(labels)):
            continue
        incoming = keeping(f"Only {listed([label.text for label in kept])}", column, kept)
        everything = Rival("All rows", sum(label.arrivals for label in labels), {"all_rows": True})
        if is_merged:
            keys = ", ".join(sql.literal(label.key) for label in kept)
            incoming = replace(incoming, total=calls_in(rows, f"{label_sql(column)} IN ({keys})"))
            everything = replace(everything, total=calls_in(rows))
        if is_material(incoming.total, everything.total):
            text = f'"{column.name}" mixes incoming with other directions. Which rows are arrivals?'
            return [row_doubt(column.name, text, [incoming, everything])], []
        if outgoing := everything.total - incoming.total:
            note = f'By "{column.name}", {outgoing:,.0f} are not incoming.'
            return [], [f"{note} They count unless a filter leaves them out."]
    return [], []


def calls_in(rows: str, where: str = "true") -> int:
    """The arrivals among the rows that pass `where`, once each call's rows are merged."""
    (calls,) = sql.fetch(
        f"""SELECT count(DISTINCT call_key) + count(*) - count(call_key) FROM {rows}
            WHERE moment IS NOT NULL AND {where}"""
    )[0]
    return int(calls)


def _states_direction(column: Column) -> bool:
    """Whether most of the sample's rows hold a word for a direction, or some and the name."""
    if column.role != "text" or len(column.distinct) > _MOST_DIRECTIONS:
        return False
    stating = {label for label in column.distinct if direction_of(label, column.name)}
    if says_direction(column.name):
        return bool(stating)
    return 2 * sum(cell in stating for cell in column.sample) > sum(map(bool, column.sample))
