"""Outgoing and internal calls among the incoming ones, where a column states the direction."""

from collections.abc import Sequence
from dataclasses import replace

from rootunroot.arrivals import sql
from rootunroot.arrivals.columns.column import Column
from rootunroot.arrivals.files.table import listed
from rootunroot.arrivals.guessing.doubt import Rival, RowDoubt, is_material, row_doubt
from rootunroot.arrivals.guessing.excerpt import label_sql
from rootunroot.arrivals.guessing.names import direction_of, is_only_direction, says_direction

from .labels import Label, keeping, labels_of

_MOST_DIRECTIONS = 12  # In, out and internal, each perhaps answered, missed or forwarded.
_MOST_CODES = 4  # In, out, internal and unknown. More are points of the compass.


def direction_doubts(
    columns: Sequence[Column], rows: str, is_merged: bool, is_log: bool
) -> tuple[list[RowDoubt], list[str]]:
    """The question that a column of mixed directions raises, or the note where few rows go out."""
    coded = list(filter(_has_direction_codes, columns)) if is_log else []
    for column, labels in labels_of(rows, [*filter(_states_direction, columns), *coded]).items():
        choices = [[label] for label in labels] if column in coded else _incoming(column, labels)
        rivals = [
            _only(kept, column, rows, is_merged) for kept in choices if 0 < len(kept) < len(labels)
        ]
        if not rivals:
            continue
        total = calls_in(rows) if is_merged else sum(label.arrivals for label in labels)
        if is_material(rivals[0].total, total):
            text = f'"{column.name}" mixes incoming with other directions. Which rows are arrivals?'
            everything = Rival("All rows", total, {"all_rows": True})
            return [row_doubt(column.name, text, [*rivals, everything])], []
        if (outgoing := total - rivals[0].total) and column not in coded:
            note = f'By "{column.name}", {outgoing:,.0f} are not incoming.'
            return [], [f"{note} They count unless a filter leaves them out."]
    return [], []


def _incoming(column: Column, labels: list[Label]) -> list[list[Label]]:
    """The labels that are not outgoing; then, if they are fewer, those that say incoming."""
    directions = {label: direction_of(label.text, column.name) for label in labels}
    if "in" not in directions.values() and not says_direction(column.name):
        return []
    kept = [label for label in labels if directions[label] != "out"]
    stated = [label for label in labels if directions[label] == "in" or not label.key]
    if len(kept) == len(labels):
        return [stated] if says_direction(column.name) else []
    return [kept, stated] if stated != kept else [kept]


def _only(kept: list[Label], column: Column, rows: str, is_merged: bool) -> Rival:
    rival = keeping(f"Only {listed([label.text for label in kept])}", column, kept)
    if not is_merged:
        return rival
    keys = ", ".join(sql.literal(label.key) for label in kept)
    return replace(rival, total=calls_in(rows, f"{label_sql(column)} IN ({keys})"))


def calls_in(rows: str, where: str = "true") -> int:
    """The arrivals among the rows that pass `where`, once each call's rows are merged."""
    (calls,) = sql.fetch(
        f"""SELECT count(DISTINCT call_key) + count(*) - count(call_key) FROM {rows}
            WHERE moment IS NOT NULL AND {where}"""
    )[0]
    return int(calls)


def _states_direction(column: Column) -> bool:
    """Whether most of the sample's rows hold a word for a direction, or some and the name."""
    if column.role not in ("text", "number") or len(column.distinct) > _MOST_DIRECTIONS:
        return False
    stating = {label for label in column.distinct if direction_of(label, column.name)}
    if says_direction(column.name):
        return bool(stating)
    return 2 * sum(cell in stating for cell in column.sample) > sum(map(bool, column.sample))


def _has_direction_codes(column: Column) -> bool:
    """Whether it gives directions as 1, 2 and so on. Only the user knows which is incoming."""
    is_code = column.role == "number" and len(column.distinct) <= _MOST_CODES
    return is_code and is_only_direction(column.name)
