"""Whether a row is one arrival, a count of arrivals, or one of several for the same arrival."""

import re
from collections.abc import Sequence

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.arrivals.calls.reading import NONE
from rootunroot.arrivals.columns.column import Column
from rootunroot.arrivals.columns.spellings import DAY, MINUTE
from rootunroot.arrivals.counting.tally import Tally
from rootunroot.arrivals.files.cells import MISSING
from rootunroot.core.arrays import Floats
from rootunroot.errors import Question

_DEMAND_NAME = re.compile(r"offer|receiv|incoming|inbound|arriv|present|entrant|eingeh", re.I)
_COUNT_NAME = re.compile(
    r"count(?![ry])|calls|volume|contacts|visit(or)?s|total|anzahl|nombre|cantidad|aantal|antal|^n$",
    re.I,
)
_OUTCOME_NAME = re.compile(r"answer|abandon|handl|miss|lost|time|sec|dur|avg|mean|%|account", re.I)
_ID_NAME = re.compile(
    r"id\b|\bid|_id|guid|number|num\b|\bn[or]\b|nummer|ref|key|#|ticket|case", re.I
)
_PERSON_NAME = re.compile(
    r"caller|calling|phone|\bani\b|\bcli|cust|user|member|patient|account", re.I
)
_PHONE = re.compile(r"[\d+() -]{7,}")

_SCREENING_ROWS = 200_000
_LONGEST_CALL = 120 * MINUTE
_USUAL_CALL = 20 * MINUTE
_MOST_ROWS_A_CALL = 10


def choose_count(columns: Sequence[Column], tally: Tally, times: Floats) -> Column | None:
    """The column of counts, where rows are intervals. `times` are those of the sample rows."""
    unit, _ = tally.rounding
    if unit < 60:
        return None
    candidates = [column for column in columns if _could_count(column, times)]
    named = [
        column
        for column in candidates
        if (_DEMAND_NAME.search(column.name) or _COUNT_NAME.search(column.name))
        and not _OUTCOME_NAME.search(column.name)
    ]
    # Arrivals would fall unevenly on the stamps; intervals have the same number of rows on each.
    neighbours = np.count_nonzero(np.diff(tally.seconds) == unit)
    is_regular = np.bincount(tally.rows).max() >= 0.95 * len(tally.rows)
    is_run = neighbours >= 20 or (neighbours >= 3 and neighbours >= 0.7 * len(tally.rows))
    if not candidates or not ((is_regular and is_run) or (named and unit >= 300)):
        return None
    for plain in ([c for c in named if _DEMAND_NAME.search(c.name)], named):
        if len(plain) == 1:
            return plain[0]
    if len(candidates) == 1 and _follows_time(candidates[0].numbers):
        return candidates[0]
    names = [column.name for column in candidates]
    raise Question(
        f"The rows look like {'days' if unit >= 86_400 else f'intervals of {unit // 60} minutes'}. "
        "Which column counts the arrivals?",
        {
            **{name: {"count": name} for name in names},
            "None: each row is one arrival": {"count": NONE},
        },
    )


def _could_count(column: Column, times: Floats) -> bool:
    if column.role != "number":
        return False
    known = np.isfinite(column.numbers) & np.isfinite(times)
    values, times = column.numbers[known], times[known]
    if len(values) < 2 or values.min() < 0 or np.mean(values % 1 == 0) < 0.9:
        return False
    if _COUNT_NAME.search(column.name) or _DEMAND_NAME.search(column.name):
        return True
    is_row_number = np.all(np.diff(values) > 0) or np.all(np.diff(values) < 0)
    return not (
        is_row_number or any(_fixed_by(part, values) for part in (times // DAY, times % DAY))
    )


def _fixed_by(keys: Floats, values: Floats) -> bool:
    """Whether `values` merely restates `keys`, as a weekday restates the date."""
    distinct = len(np.unique(keys))
    return distinct < 0.8 * len(keys) and len(set(zip(keys, values, strict=True))) == distinct


def _follows_time(values: Floats) -> bool:
    """Neighbouring intervals have like counts, or noise no greater than a count's."""
    values = values[np.isfinite(values)]
    roughness = np.mean(np.diff(values) ** 2) / 2
    return bool(roughness < max(0.8 * values.var(), 2 * values.mean()))


def choose_id(columns: Sequence[Column], rows: str, tally: Tally, times: Floats) -> Column | None:
    """The column that plainly marks one arrival on several rows, if there is one."""
    if tally.last[-1] - tally.first[0] < 3 * _LONGEST_CALL:
        return None  # Too short a time to tell a call's id from a caller's.
    is_large = tally.rows.sum() > _SCREENING_ROWS
    found = []
    for column in columns:
        filled = sum(map(bool, column.sample))
        if column.role in ("date", "clock") or (column.role == "stamp" and not column.is_numeric):
            continue
        if filled < 0.9 * len(column.sample) or _MOST_ROWS_A_CALL * len(column.distinct) < filled:
            continue
        if _recurs_in_sample(column, times):
            continue
        is_named = bool(_ID_NAME.search(column.name)) and not _PERSON_NAME.search(column.name)
        is_serial = _is_serial(column, times)
        is_named = is_named and (is_serial or not all(map(_PHONE.fullmatch, column.distinct[:20])))
        if not is_named and (tally.rounding[0] >= 60 or len(column.distinct) == filled):
            continue
        # The weaker the other evidence, the more of the repeats must share their stamp.
        least_simultaneous = 0.0 if is_named else 0.5 if is_serial else 0.95
        screened = f"(SELECT * FROM {rows} LIMIT {_SCREENING_ROWS})"
        repeats = _repeats_of_one_call(column, screened, least_simultaneous)
        if repeats and is_large:
            repeats = _repeats_of_one_call(column, rows, least_simultaneous)
        if repeats:
            found.append((repeats, is_named, -column.index, column))
    return max(found)[-1] if found else None


def _recurs_in_sample(column: Column, times: Floats) -> bool:
    """A quick look that spares a pass over the rows for most columns."""
    first: dict[str, float] = {}
    pairs = zip(column.sample, times.tolist(), strict=True)
    apart = sum(
        abs(time - first.setdefault(value, time)) > _LONGEST_CALL
        for value, time in pairs
        if value not in ("", "0")
    )
    return apart > 5


def _is_serial(column: Column, times: Floats) -> bool:
    """Whether the values were handed out in time order."""
    rows = [(len(v), v, t) for v, t in zip(column.sample, times, strict=True) if v and t == t]
    ranks = np.argsort([time for _, _, time in sorted(rows)], kind="stable")
    return len(rows) > 2 and bool(np.corrcoef(ranks, np.arange(len(rows)))[0, 1] > 0.9)


def _repeats_of_one_call(column: Column, rows: str, least_simultaneous: float) -> int:
    """How many rows merging on `column` would save; zero unless its values behave like calls."""
    repeated, repeats, scattered, usual_span, simultaneous = sql.fetch(
        f"""SELECT count(*), sum(copies - 1), count_if(span > {_LONGEST_CALL}), median(span),
                   count_if(span = 0)
            FROM (SELECT count(*) AS copies, max(moment) - min(moment) AS span FROM {rows}
                  WHERE moment IS NOT NULL AND {id_sql(column.sql)} IS NOT NULL
                  GROUP BY {id_sql(column.sql)} HAVING copies > 1)"""
    )[0]
    if not repeated or scattered > repeated // 1000 or usual_span > _USUAL_CALL:
        return 0
    return int(repeats) if simultaneous >= least_simultaneous * max(repeated, 5) else 0


def id_sql(text: str) -> str:
    """The id in `text`, or NULL where it holds a stand-in for none."""
    stand_ins = ", ".join(map(sql.literal, (*MISSING, "0")))
    return f"(CASE WHEN lower(trim({text})) NOT IN ({stand_ins}) THEN trim({text}) END)"
