"""Which sheets of a workbook, or members of an archive, hold the arrivals."""

from collections.abc import Sequence
from dataclasses import replace

from rootunroot.arrivals import sql
from rootunroot.arrivals.columns.column import sample_columns
from rootunroot.arrivals.files.table import Table, listed
from rootunroot.arrivals.files.wide import as_long
from rootunroot.errors import InputError, Question

_RIVAL_SHARE = 0.5


def choose_sheets(tables: Sequence[Table], wanted: str | None) -> list[Table]:
    """The largest table with times, and any others that have its columns."""
    if len(tables) == 1:
        return list(tables)
    if wanted is not None:
        chosen = [table for table in tables if table.sheet.casefold() == wanted.casefold()]
        if not chosen:
            names = listed([table.sheet for table in tables])
            raise InputError(f'{tables[0].name} has no sheet "{wanted}". Its sheets are {names}.')
        return chosen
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
    return [
        replace(best, notes=(*best.notes, f"Left out, having other columns: {unused}.")),
        *groups[best][1:],
    ]


def _has_times(table: Table) -> bool:
    return any(
        column.role in ("stamp", "date", "clock") for column in sample_columns([as_long(table)])
    )


def _rows(table: Table) -> int:
    return int(sql.fetch(f"SELECT count(*) FROM {as_long(table).source}")[0][0])
