"""What surrounds a table in its text: comments, a long preamble, or quotes round every line."""

import re
from collections import Counter
from itertools import takewhile

from .dialect import RECORDS_EXAMINED, SEPARATORS, Dialect, find_dialect

_COMMENT = re.compile(r'"?#(?:[\s#=*-]|$|[A-Za-z-]+[ :])|\s*$')
_COMMENT_MARK = re.compile(r"^#(?:Fields:)? *(?=[^\W\d])")
_QUOTED_LINE = re.compile(r'(?m)^"((?:[^"\n]|"")*)"[;,]*$')
_LONG_PREAMBLE = RECORDS_EXAMINED // 3  # The search for the header sees past a shorter one.
_LINES_IN_A_RUN = 5  # Prose does not keep up a table's separators for so many lines.
_LINES_OF_NAMES = 2  # These may have fewer separators than the rows.


def first_line_to_examine(lines: list[str]) -> int:
    """The index of the last opening comment, which may be the header, or of a preamble's end."""
    comments = list(takewhile(_COMMENT.match, lines))
    if len(comments) == len(lines):
        return 0
    last_comment = max((index for index, line in enumerate(comments) if line.strip()), default=0)
    return max(last_comment, _end_of_long_preamble(lines))


def without_comment_mark(line: str) -> str:
    """A header that is written as a comment, as a plain one."""
    return _COMMENT_MARK.sub("", line)


def _end_of_long_preamble(lines: list[str]) -> int:
    """Where most lines have some separator, and a long stretch at the top has far fewer."""
    starts = {}
    for mark in SEPARATORS:
        counts = [line.count(mark) for line in lines]
        usual, lines_with_it = Counter(counts).most_common(1)[0]
        if usual and 2 * lines_with_it > len(lines):
            runs = (counts[index : index + _LINES_IN_A_RUN] for index in range(len(counts)))
            start = next((index for index, run in enumerate(runs) if 2 * min(run) > usual), 0)
            starts[start] = Dialect(mark, usual)
    start = min(starts, default=0)
    above = [line for line in lines[:start] if line.strip()]
    if len(above) < _LONG_PREAMBLE:
        return 0
    are_short_rows = 2 * sum(map(starts[start].has_values, above)) > len(above)
    return 0 if are_short_rows else start - _LINES_OF_NAMES


def has_quoted_lines(lines: list[str]) -> bool:
    """Whether each row is one quoted cell, as when Excel saves a CSV that it could not split."""
    filled = [line for line in lines[:RECORDS_EXAMINED] if line.strip()]
    if len(filled) < 2 or not all(map(_QUOTED_LINE.fullmatch, filled[1:])):
        return False
    dialect = find_dialect(without_line_quotes("\n".join(filled)).split("\n"))
    return dialect.separator in SEPARATORS and dialect.separator in filled[0]


def without_line_quotes(text: str) -> str:
    """The rows as they were before each was quoted whole."""
    return _QUOTED_LINE.sub(lambda match: match[1].replace('""', '"'), text)
