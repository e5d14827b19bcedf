"""From tables to parsed rows, with an account of every row that is not used."""

from collections.abc import Sequence

from rootunroot.arrivals import sql
from rootunroot.arrivals.columns.clocks import clock_notes
from rootunroot.arrivals.columns.column import sample_columns
from rootunroot.arrivals.columns.zones import chosen_zone
from rootunroot.arrivals.files.cells import MISSING
from rootunroot.arrivals.files.table import Table, listed
from rootunroot.arrivals.files.wide import COUNT, as_long
from rootunroot.arrivals.guessing.sheet import choose_sheets
from rootunroot.arrivals.guessing.survey import Survey, names
from rootunroot.arrivals.handling.find import find_service
from rootunroot.arrivals.handling.numbers import find_numbers
from rootunroot.errors import InputError
from rootunroot.limits import enforce_limit

from .reading import Reading
from .table import CallTable, Layout

_EXCEL_ROWS = (1_048_575, 1_048_576)
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CHARACTERS = 8, 40, 60


def usable_tables(file: Sequence[Table], reading: Reading) -> list[Table]:
    """Of the tables in one file, those to read, each with a row an arrival or an interval."""
    return [as_long(table) for table in choose_sheets(file, reading.sheet)]


def matching_tables(files: Sequence[Sequence[Table]], reading: Reading) -> list[Table]:
    first, *others = (table for file in files for table in usable_tables(file, reading))
    for table in others:
        if not table.matches(first):
            raise InputError(
                f"{table.name} and {first.name} have different columns, so they cannot be read "
                "together. Load them one at a time."
            )
    return [first, *others]


def cells_of(tables: Sequence[Table]) -> str:
    """SQL for all their rows, with the number of the table that each came from."""
    selects = (
        f"SELECT {i} AS file, {t.select_like(tables[0])} FROM {t.source}"
        for i, t in enumerate(tables)
    )
    return f"({' UNION ALL '.join(selects)})"


def parse(files: Sequence[Sequence[Table]], reading: Reading) -> CallTable:
    tables = matching_tables(files, reading)
    first = tables[0]
    if first.is_grid and reading.count is None:
        reading = reading.changed(count=str(first.columns.index(COUNT) + 1))
    columns = sample_columns(tables)
    survey = Survey(cells_of(tables), columns, reading, [table.name for table in tables])
    skipped, examples = _account(survey)

    rows = survey.read + sum(skipped.values()) + survey.in_two_files
    enforce_limit("rows", rows, "The data")
    notes = list(
        dict.fromkeys(f"{t.name}: " * (len(files) > 1) + note for t in tables for note in t.notes)
    )
    if rows in _EXCEL_ROWS:
        notes.append("The table has exactly as many rows as Excel holds, so it looks truncated.")
    time = survey.time.columns
    is_ordered = (
        survey.time.kind == "stamps" and len({time[0].time_sql(o) for o in _ORDER_NAMES}) > 1
    )
    cells = (column.sample[:_PREVIEW_ROWS] for column in columns[:_PREVIEW_COLUMNS])
    layout = Layout(
        survey.time.kind,
        [file[0].name for file in files],
        list(first.columns),
        time=names(time),
        time_choices={c.name: c.role for c in (*columns, *time) if c.role != "text"},
        categories=_categories(survey),
        preview=[[cell[:_PREVIEW_CHARACTERS] for cell in row] for row in zip(*cells, strict=True)],
        sheets=[table.sheet for table in tables if table.sheet],
        sheet_choices=[table.sheet for table in files[0]] if len(files[0]) > 1 else [],
        count=survey.count.name if survey.count else None,
        id=survey.merging.name,
        date_order=_ORDER_NAMES[survey.order] if is_ordered else None,
        timezone=chosen_zone(reading.timezone),
        in_two_files=survey.in_two_files,
        cumulative=bool(survey.count and survey.count.running),
        doubts=survey.doubts,
        skipped=skipped,
        examples=examples,
        notes=notes + survey.notes + _clock_notes(survey),
        encoding=first.encoding,
        separator=first.separator,
        header_row=first.header_row,
        has_times_of_day=survey.time.kind != "numbers" and not survey.time.is_dates,
        service=find_service(time, survey.others, survey.count, survey.order, reading),
        numbers=find_numbers(survey.others, reading),
    )
    return CallTable(survey.rows, layout, None if layout.id else survey.tally)


def _categories(survey: Survey) -> list[str]:
    """The columns to filter and group by: labels, a report's series, and those in doubt."""
    counts, key = (survey.count.columns, survey.count.key) if survey.count else ((), ())
    in_doubt = {doubt["column"] for doubt in survey.doubts}
    return [
        column.name
        for column in survey.others
        if column not in counts and (column.is_category or column in key or column.name in in_doubt)
    ]


def _account(survey: Survey) -> tuple[dict[str, int], dict[str, list[str]]]:
    """How many rows were skipped for each reason, with examples. Blank rows are not rows."""
    if not survey.unread:
        return {}, {}
    time, reading = survey.time, survey.reading
    what = "number" if time.kind == "numbers" else "time"
    parts = [part.sql for column in time.columns for part in column.parts]
    missing = ", ".join(map(sql.literal, MISSING))
    is_missing = " OR ".join(f"lower(trim(coalesce({part}, ''))) IN ({missing})" for part in parts)
    is_bare_date = (
        "false"
        if time.kind == "numbers"
        else f"{time.columns[-1].time_sql(survey.order)} IS NOT NULL"
    )
    other_order = time.sql("mdy" if survey.order == "dmy" else "dmy", reading)
    found = sql.fetch(
        f"""SELECT CASE WHEN aside IS NOT NULL THEN aside
                        WHEN {survey.is_total()} THEN 'a total'
                        WHEN {is_missing} THEN 'no {what}'
                        WHEN parsed IS NULL AND {len(parts) == 1} AND {is_bare_date}
                             THEN 'no time of day'
                        WHEN parsed IS NULL THEN 'unreadable {what}'
                        WHEN weight IS NULL OR weight < 0 THEN 'no usable count'
                        ELSE 'a placeholder date' END AS reason,
                   count(*), min(left(trim(concat_ws(' ', {", ".join(parts)})), 60), 3),
                   count_if(parsed IS NULL AND {other_order} IS NOT NULL)
            FROM {survey.rows} WHERE moment IS NULL
            AND trim(concat({", ".join(column.sql for column in survey.columns)})) <> ''
            GROUP BY reason ORDER BY reason"""
    )
    source = listed(names(time.columns))
    for reason, count, examples, in_other_order in found:
        if in_other_order > survey.read / 100:
            advice = "The file mixes day-first and month-first dates. Export it again with one."
            raise InputError(
                f'{in_other_order:,} dates in {source}, such as "{examples[0]}", cannot be '
                f"{_ORDER_NAMES[survey.order]}. "
                + (advice if reading.day_first is None else "Choose the other order.")
            )
        if not survey.read or (reason.startswith("unreadable") and count > survey.read):
            raise InputError(
                f'Most rows have no usable {what} in {source}; one holds "{examples[0]}". '
                "Choose another column with `time`.",
                "time",
            )
    return (
        {reason: count for reason, count, _, _ in found},
        {reason: list(dict.fromkeys(filter(None, texts))) for reason, _, texts, _ in found},
    )


def _clock_notes(survey: Survey) -> list[str]:
    if survey.time.kind == "numbers":
        return []
    return clock_notes(survey.time.columns[-1], survey.order, survey.reading.timezone)
