"""What an operator sets."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from platformdirs import user_cache_path

from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.calls.filters import Filters
from rootunroot.arrivals.calls.reading import Reading
from rootunroot.arrivals.files.table import column_index, listed
from rootunroot.errors import InputError


@dataclass(frozen=True)
class Preload:
    """Files that every visitor starts with, and where the filters start."""

    files: tuple[Path, ...]
    reading: Reading
    filters: Filters
    group: str | None
    axis: str

    @classmethod
    def of(
        cls, files: Sequence[Path], reading: Reading, arrivals: Arrivals, group: str | None
    ) -> "Preload":
        layout = arrivals.layout

        def category(name: str) -> str:
            if (
                column := layout.columns[column_index(layout.columns, name)]
            ) not in layout.categories:
                choices = listed(layout.categories) or "none in this file"
                raise InputError(
                    f"The dashboard filters only on columns with few values: {choices}."
                )
            return column

        where = tuple(
            (category(name), tuple(arrivals.rows.labels(name, values)))
            for name, values in arrivals.filters.where
        )
        filters = replace(arrivals.filters, where=where)
        return cls(
            tuple(files), reading, filters, category(group) if group else None, arrivals.axis
        )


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
