"""What was read and how. Rows read always equal rows used, merged and skipped."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, repr=False)
class Receipt:
    files: list[str]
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
