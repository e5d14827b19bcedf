"""Rows that are in two files, as when exports overlap, count once."""

from collections.abc import Sequence
from itertools import pairwise

from rootunroot.arrivals import sql
from rootunroot.arrivals.columns.column import Column


def without_repeats(rows: str, others: Sequence[Column], is_dated: bool) -> tuple[str, int]:
    """`rows` with each row only in the file that has most copies of it, and how many went."""
    digest = f"hash({', '.join(['moment', *(f'lower(trim({column.sql}))' for column in others)])})"
    usable = f"{rows} WHERE moment IS NOT NULL"
    if not is_dated:
        # Without dates, equal rows are chance. Only a whole file can be a repeat.
        files = sql.fetch(
            f"SELECT file, count(*), sum({digest}) FROM {usable} GROUP BY 1 ORDER BY 1 DESC"
        )
        kept = {(count, total): file for file, count, total in files}
        gone = ", ".join(["-1", *(str(file) for file, _, _ in files if file not in kept.values())])
        dropped = sum(count for _, count, _ in files) - sum(count for count, _ in kept)
        return f"(FROM {rows} WHERE file NOT IN ({gone}) OR moment IS NULL)", dropped

    spans = sql.fetch(f"SELECT min(moment), max(moment) FROM {usable} GROUP BY file ORDER BY 1")
    if all(earlier[1] < later[0] for earlier, later in pairwise(spans)):
        return rows, 0
    repeats = f"""(SELECT * FROM (SELECT {digest} AS digest, file, count(*) AS copies
                                         FROM {usable} GROUP BY 1, 2)
                   QUALIFY row_number()
                           OVER (PARTITION BY digest ORDER BY copies DESC, file) > 1)"""
    dropped = sql.fetch(f"SELECT sum(copies) FROM {repeats}")[0][0]
    if not dropped or (not any(map(_is_telling, others)) and _are_chance(usable, spans, dropped)):
        return rows, 0
    kept_rows = f"""(SELECT rows.* FROM (SELECT *, {digest} AS digest FROM {rows}) AS rows
                     ANTI JOIN {repeats} AS repeats USING (digest, file))"""
    return kept_rows, int(dropped)


def _is_telling(column: Column) -> bool:
    return len(column.distinct) > 0.5 * len(column.sample)


def _are_chance(usable: str, spans: list[tuple[int, int]], matches: int) -> bool:
    """Two queues' files share a few plain rows; two exports of one queue share nearly all."""
    covers = " + ".join(f"(moment BETWEEN {first} AND {last})::INT" for first, last in spans)
    fewest = sql.fetch(
        f"SELECT min(n) FROM (SELECT count(*) AS n FROM {usable} AND {covers} > 1 GROUP BY file)"
    )
    return bool(matches < 0.8 * fewest[0][0])
