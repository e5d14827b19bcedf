"""Values that come as a list, not as rows: one line of numbers, or what Python or R printed."""

import re

from rootunroot.arrivals.files.cells import kind_of
from rootunroot.errors import InputError

from .decode import Text

_LONGEST_LIST_BYTES = 1 << 26  # A list is held in memory, unlike a table.
_VALUES_EXAMINED = 2000
_CALL = re.compile(
    r"\s*(?:[\w.]+\s*(?:=|<-)\s*)?(?:(?:\w+\.)?(?:array|tensor|Series|c)(?=\())?"
    r"(?P<inside>[\[({].*)",
    re.DOTALL,
)
_NUMPY_DRESS = re.compile(r",\s*(?:dtype|shape)=.*|\bnp\.\w+", re.DOTALL)
_R_INDEX = re.compile(r"(?m)^ *\[\d+\](?= +\S)")
_NEXT_ROW = re.compile(r"[\])]\s*,?\s*[\[(]")
_BRACKETS = str.maketrans("", "", "[](){}'\"")
_ELIDED = "..."


def listed_values(text: Text, start: str) -> str | None:
    """The list as tab-separated rows, or None if the text, which begins with `start`, is none."""
    if text.size > _LONGEST_LIST_BYTES or not _is_list(_rows(start)):
        return None
    rows = _rows("".join(text.pieces()))
    if any(_ELIDED in row for row in rows):
        raise InputError(
            'The list is shortened with "...", so most values are missing. '
            "Paste all of them: in NumPy, print x.tolist()."
        )
    return "".join("\t".join(row) + "\n" for row in rows) or None


def _is_list(rows: list[list[str]]) -> bool:
    """Numbers alone or times alone. The last value may be cut short."""
    cells = [cell for row in rows[:_VALUES_EXAMINED] for cell in row][:_VALUES_EXAMINED]
    kinds = {kind_of(cell) for cell in cells if cell not in (_ELIDED, "inf", "-inf")} - {"empty"}
    return len(cells) > 1 and kinds in ({"number"}, {"time"})


def _rows(text: str) -> list[list[str]]:
    text = text.strip()
    if _R_INDEX.match(text):
        return [[value] for value in _R_INDEX.sub("", text).split()]
    if call := _CALL.match(text):
        inside = call["inside"]
        plain = _NUMPY_DRESS.sub("", inside)
        is_nested = inside.lstrip("(").startswith(("[[", "[(", "[\n")) and _NEXT_ROW.search(inside)
        if is_nested:
            return [_split(row.translate(_BRACKETS)) for row in _NEXT_ROW.split(plain)]
        # Lines such as (12.3) or [1] are rows, each of its own.
        if not re.search(r"[\])]\s*\n\s*[\[(\d]", plain):
            return [[value] for value in _split(plain.translate(_BRACKETS))]
    if "\n" in text or kind_of(text) == "time":
        return []
    return [[value.strip()] for value in re.split(_line_separator(text), text.rstrip(",;"))]


def _split(inside: str) -> list[str]:
    values = inside.split(",") if "," in inside else inside.split()
    return [value.strip() for value in values if value.strip()]


def _line_separator(line: str) -> str:
    """Commas come last, since in "1,5 2,5" they are decimal marks."""
    return next((mark for mark in (";", r"\t", r",\s", r"\s+") if re.search(mark, line)), ",")
