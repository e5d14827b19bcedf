"""What an operator sets."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.options import Filters, Reading
from rootunroot.arrivals.table import column_index
from rootunroot.core.errors import InputError


@dataclass(frozen=True)
class Preload:
    """Files that every visitor starts with, and where the filters start."""

    files: tuple[Path, ...]
    reading: Reading
    filters: Filters
    group: str | None
    values: tuple[str, ...]

    @classmethod
    def of(
        cls, files: Sequence[Path], reading: Reading, arrivals: Arrivals, group: str | None
    ) -> "Preload":
        layout, where = arrivals.layout, arrivals.filters.where
        names = [name for name, _ in where] + ([group] if group else [])
        columns = {layout.columns[column_index(layout.columns, name)] for name in names}
        if len(columns) > 1 or not columns <= set(layout.categories):
            raise InputError(
                "The dashboard filters on one group column, out of: "
                f"{', '.join(layout.categories) or 'none in this file'}."
            )
        column = next(iter(columns), None)
        values = [
            label for _, wanted in where for label in arrivals.rows.labels(column or "", wanted)
        ]
        return cls(tuple(files), reading, arrivals.filters, column, tuple(values))


@dataclass(frozen=True)
class Config:
    data_folder: Path
    allowed_hosts: tuple[str, ...] = ()
    """Host names to answer to, besides localhost and bare IP addresses."""
    preload: Preload | None = None

    @classmethod
    def from_environment(cls) -> "Config":
        folder = os.environ.get("ROOTUNROOT_DATA_DIR") or user_cache_path("rootunroot")
        hosts = os.environ.get("ROOTUNROOT_ALLOWED_HOSTS", "").replace(",", " ").split()
        return cls(Path(folder).expanduser().absolute(), tuple(hosts))
