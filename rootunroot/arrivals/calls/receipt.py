"""What was read and how. Rows read always equal rows used, merged and skipped."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from .selection import Selection


@dataclass(frozen=True, repr=False)
class Receipt:
    files: list[str]
    sheets: list[str]
    kind: str
    """One of "stamps", "clocks" (times of day without dates) or "numbers"."""
    time: list[str]
    count: str | None
    id: str | None
    date_order: str | None
    rows: int
    used: int
    merged: int
    skipped: int
    skipped_why: dict[str, int]
    examples: dict[str, list[str]]
    arrivals: float
    first: str | float | None
    last: str | float | None
    days: int | None
    per_hour: list[float] | None
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        """Counts and reasons, without the examples: an exported receipt holds no cells."""
        return {name: value for name, value in asdict(self).items() if name != "examples"}

    def lines(self) -> list[tuple[str, str]]:
        """Labels and plain statements, for a terminal or a page."""
        source = " + ".join(self.time) + (f" ({self.date_order})" if self.date_order else "")
        lines = [("Values" if self.kind == "numbers" else "Time", source)]
        lines[:0] = [("Sheet", ", ".join(self.sheets))] * bool(self.sheets)
        lines.append(("Count", self.count) if self.count else ("Count", "one a row"))
        lines.append(("Rows read", f"{self.rows:,}"))
        if self.merged:
            causes = [f"the same {self.id}"] * bool(self.id) + ["in two files"] * (
                len(self.files) > 1
            )
            lines.append(("Merged", f"{self.merged:,} ({' or '.join(causes)})"))
        for reason, count in self.skipped_why.items():
            examples = ", ".join(f'"{text}"' for text in self.examples.get(reason, []))
            lines.append(
                ("Skipped", f"{count:,}: {reason}" + f", such as {examples}" * bool(examples))
            )
        lines.append(("Arrivals", f"{self.arrivals:,}"))
        if self.first is not None:
            ends = (
                f"{e:g}" if isinstance(e, float) else str(e)[:19].replace("T", " ")
                for e in (self.first, self.last)
            )
            lines.append(("Range", " to ".join(ends)))
        if self.days:
            lines.append(("Days", f"{self.days:,} observed"))
        return lines + [("Note", note) for note in self.notes]

    def __repr__(self) -> str:
        lines = [("Files", ", ".join(self.files)), *self.lines()]
        return "\n".join(f"{label:<10} {text}" for label, text in lines)


def receipt_of(selection: Selection) -> Receipt:
    rows, layout = selection.rows, selection.rows.layout
    summary = _of_numbers(selection) if layout.kind == "numbers" else _of_times(selection)
    filtered = rows.readable - summary["used"] - summary["merged"]
    skipped = {**layout.skipped, **({"left out by the filters": filtered} if filtered else {})}
    summary["merged"] += layout.in_two_files
    return Receipt(
        **{
            name: getattr(layout, name)
            for name in ("files", "sheets", "kind", "time", "count", "id")
        },
        date_order=layout.date_order,
        rows=summary["used"] + summary["merged"] + sum(skipped.values()),
        skipped=sum(skipped.values()),
        skipped_why=skipped,
        examples=layout.examples,
        notes=layout.notes + rows.calendar_notes,
        **summary,
    )


def _of_numbers(selection: Selection) -> dict[str, Any]:
    values = selection.rows.values(selection.filters.where)
    first, last = (float(values.min()), float(values.max())) if len(values) else (None, None)
    counts = {"used": len(values), "merged": 0, "arrivals": len(values)}
    return {**counts, "first": first, "last": last, "days": None, "per_hour": None}


def _of_times(selection: Selection) -> dict[str, Any]:
    kept, is_dated = selection.by_minute, selection.rows.layout.kind == "stamps"
    ends = np.array(kept.extremes(), dtype=np.int64).astype("datetime64[us]").tolist()
    first, last = [(end if is_dated else end.time()).isoformat() for end in ends] or (None, None)
    return {
        "used": int(kept.total("rows") - kept.total("merged")),
        "merged": int(kept.total("merged")),
        "arrivals": _whole_if_so(kept.total()),
        "first": first,
        "last": last,
        "days": len(selection.days) if is_dated else None,
        "per_hour": list(map(_whole_if_so, kept.by_hour())),
    }


def _whole_if_so(number: float) -> float:
    return int(number) if float(number).is_integer() else float(number)
