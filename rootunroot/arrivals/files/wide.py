"""Counts in a grid of days by intervals, either way round, turned into a row a cell."""

import re
from dataclasses import replace

from rootunroot.arrivals import sql
from rootunroot.arrivals.columns.spellings import range_start, spelling_of

from .cells import kind_of
from .table import Table

COUNT = "count"

_FEWEST_COLUMNS = {"clock": 4, "date": 2, "hour": 8}
_ROWS_EXAMINED = 50
_HOUR_RANGE = re.compile(r"[012]?\d ?- ?[012]?\d ?h?")
_HOUR_LABEL = re.compile(r"(?:h|hr|hour|hora|heure|stunde|uur)?[ _]?(\d\d?) ?(?:h|uhr)?", re.I)


def as_long(table: Table) -> Table:
    """The table itself unless many columns are named by clock times, hours or dates."""
    kind, labels = _labelled_columns(table.columns)
    if not labels:
        return table
    rows = sql.fetch(f"FROM {table.source} LIMIT {_ROWS_EXAMINED}")
    kinds = [[kind_of(cell or "") for cell in column] for column in zip(*rows, strict=True)]
    counted = [seen for index in labels for seen in kinds[index] if seen != "empty"]
    # The other columns' numbers are totals and the like, which mean nothing for one cell.
    kept = [
        i
        for i in range(len(table.columns))
        if i not in labels and (i == 0 or "number" not in kinds[i])
    ]
    if not kept or counted.count("number") <= len(counted) / 2:
        return table
    names = [
        *(table.columns[index] for index in kept),
        "date" if kind == "date" else "interval",
        COUNT,
    ]
    if kind == "date" and names[0] == "column 1" and "number" in kinds[0]:
        names[0] = "hour"
    cells = [
        *(f"c{index}" for index in kept),
        f"unnest([{', '.join(map(sql.literal, labels.values()))}])",
        f"unnest([{', '.join(f'c{index}' for index in labels)}])",
    ]
    selected = ", ".join(f"{cell} AS v{index}" for index, cell in enumerate(cells))
    renamed = ", ".join(f"v{index} AS c{index}" for index in range(len(cells)))
    filled = f"trim(concat({', '.join(f'c{index}' for index in range(len(table.columns)))})) <> ''"
    source = f"(SELECT {renamed} FROM (SELECT {selected} FROM {table.source} WHERE {filled}))"
    note = "The table is a grid of counts, so each cell is read as a row."
    return replace(
        table, columns=tuple(names), source=source, notes=(*table.notes, note), is_grid=True
    )


def _labelled_columns(names: tuple[str, ...]) -> tuple[str, dict[int, str]]:
    found: dict[str, dict[int, str]] = {kind: {} for kind in _FEWEST_COLUMNS}
    for index, name in enumerate(names):
        if _HOUR_RANGE.fullmatch(name):
            found["clock"][index] = f"{int(name.split('-')[0]):02d}:00"
        elif hour := _HOUR_LABEL.fullmatch(name):
            found["hour"][index] = hour[1]
        elif spelling := spelling_of(name, "dmy") or spelling_of(range_start(name), "dmy"):
            found["date" if spelling.has_date else "clock"][index] = name
    hours = [int(label) for label in found["hour"].values()]
    if hours and hours == list(range(hours[0], hours[0] + len(hours))) and hours[-1] <= 24:
        first = 1 if (hours[0], hours[-1]) == (1, 24) else 0
        found["hour"] = {
            index: f"{int(label) - first:02d}:00" for index, label in found["hour"].items()
        }
    else:
        found["hour"] = {}
    kind = max(found, key=lambda kind: len(found[kind]))
    is_grid = len(found[kind]) >= max(_FEWEST_COLUMNS[kind], len(names) / 2)
    return kind, found[kind] if is_grid else {}
