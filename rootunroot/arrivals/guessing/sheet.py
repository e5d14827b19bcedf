"""Which sheets of a workbook, or members of an archive, hold the arrivals."""

from collections.abc import Sequence
from dataclasses import replace

from rootunroot.arrivals import sql
from rootunroot.arrivals.columns.column import sample_columns
from rootunroot.arrivals.files.table import Table, listed
from rootunroot.arrivals.files.wide import as_long
from rootunroot.errors import InputError, Question

_RIVAL_SHARE = 0.5  # of the largest sheet's rows: such a sheet is no mere summary or legend.


def choose_sheets(tables: Sequence[Table], wanted: str | None) -> list[Table]:
    """The sheet that is wanted; or the largest with times, and any others with its columns."""
    if wanted is not None:
        return _named(tables, wanted)
    visible = [table for table in tables if not table.is_hidden] or list(tables)
    first, *others = _likeliest(visible)
    if hidden := [table.sheet for table in tables if table not in visible]:
        first = _noted(first, f"Left out, being hidden: {listed(hidden)}.")
    return [first, *others]


def _noted(table: Table, note: str) -> Table:
    return replace(table, notes=(*table.notes, note))


def _named(tables: Sequence[Table], wanted: str) -> list[Table]:
    if not tables[0].sheet:  # It may be read beside workbooks that have the sheet.
        return [_noted(tables[0], f'The file has no sheets, so "{wanted}" does not apply to it.')]
    key = wanted.strip().casefold()
    chosen = [table for table in tables if table.sheet.strip().casefold() == key]
    if not chosen:
        names = listed([table.sheet for table in tables])
        raise InputError(
            f'{tables[0].name} has no sheet "{wanted}" that holds a table. Its sheets are {names}.',
            "sheet",
        )
    return chosen


def _likeliest(tables: list[Table]) -> list[Table]:
    groups: dict[Table, list[Table]] = {}
    for table in tables:
        groups.setdefault(
            next((first for first in groups if first.matches(table)), table), []
        ).append(table)
    if len(groups) == 1:
        return list(tables)
    timed = [first for first in groups if _has_times(first)] or list(groups)
    rows = {first: sum(map(_rows, groups[first])) for first in timed}
    best, *rivals = sorted(timed, key=lambda first: -rows[first])
    if rivals and rows[rivals[0]] >= _RIVAL_SHARE * rows[best]:
        sheets = [table.sheet for first in timed for table in groups[first]]
        raise Question(
            f"Several sheets of {best.name} could hold the arrivals. Which should be used?",
            {sheet: {"sheet": sheet} for sheet in sheets},
        )
    unused = listed([table.sheet for table in tables if table not in groups[best]])
    return [_noted(best, f"Left out, having other columns: {unused}."), *groups[best][1:]]


def _has_times(table: Table) -> bool:
    return any(
        column.role in ("stamp", "date", "clock") for column in sample_columns([as_long(table)])
    )


def _rows(table: Table) -> int:
    return int(sql.fetch(f"SELECT count(*) FROM {as_long(table).source}")[0][0])
