"""Whether 03/04/21 puts the day, the month or the year first: decided once for the whole file."""

from collections.abc import Sequence

import numpy as np

from rootunroot.arrivals import sql
from rootunroot.arrivals.calls.reading import Reading
from rootunroot.arrivals.columns.column import Column
from rootunroot.arrivals.columns.spellings import DAY, ORDERS
from rootunroot.errors import Question

from .time_source import TimeSource


def choose_order(source: TimeSource, columns: Sequence[Column], rows: str, reading: Reading) -> str:
    """The order of day, month and year, decided from every row if the sample leaves doubt."""
    column = source.columns[0]
    allowed = {None: ORDERS, True: ("dmy",), False: ("mdy",)}[reading.day_first]
    by_sql = {column.time_sql(order): order for order in reversed(ORDERS)}
    if source.kind != "stamps" or len(by_sql) == 1:
        return allowed[0]
    read = {order: np.isfinite(column.times(order)).sum() for order in by_sql.values()}
    if reading.day_first is not None:
        return "ymd" if read.get("ymd", 0) > 2 * read.get(allowed[0], 0) else allowed[0]
    orders = [order for order in ORDERS if read.get(order) == max(read.values())]
    if len(orders) > 1:
        alike = [c for c in columns if c.role in ("date", "stamp") and not c.is_numeric] or [column]
        orders = _orders_that_fit(column, alike, orders, rows)
    if len(orders) == 1:
        return orders[0]
    example = next(v for v, t in zip(column.sample, column.times(orders[0]), strict=True) if t == t)
    raise Question(
        f'In "{column.name}", does {example} put the day or the month first? Both fit every row.',
        {"Day first": {"day_first": True}, "Month first": {"day_first": False}},
    )


def _orders_that_fit(
    column: Column, alike: list[Column], orders: list[str], rows: str
) -> list[str]:
    # Rows that only some orders can read usually come soon, and settle it without a full pass.
    fits = [f"({column.time_sql(order)} IS NOT NULL)::INT" for order in orders]
    telling = sql.fetch(
        f"SELECT {', '.join(fits)} FROM {rows} "
        f"WHERE {' + '.join(fits)} BETWEEN 1 AND {len(fits) - 1} LIMIT 200"
    )
    if telling:
        votes = np.sum(telling, axis=0)
        orders = [order for order, count in zip(orders, votes, strict=True) if count == votes.max()]
    if len(orders) == 1:
        return orders
    measures = []
    for order in orders:
        times = column.time_sql(order)
        read = " + ".join(f"count({other.time_sql(order)})" for other in {column, *alike})
        measures.append(
            f"[{read}, max({times}) - min({times}), bit_xor(hash({times}, {column.sql}))]"
        )
    results = dict(
        zip(orders, sql.fetch(f"SELECT {', '.join(measures)} FROM {rows}")[0], strict=True)
    )
    most = max(read for read, _, _ in results.values())
    orders = [order for order in orders if results[order][0] == most]
    # Reading the day as a two-digit year scatters a few weeks over decades.
    shortest = min(results[order][1] for order in orders)
    orders = [order for order in orders if results[order][1] <= max(2 * 365 * DAY, 5 * shortest)]
    return list({results[order][2]: order for order in reversed(orders)}.values())[::-1]
