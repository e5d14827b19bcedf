"""A data set as the browser refers to it, and the arrivals behind that reference."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache, partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from rootunroot.analysis.examples import EXAMPLES, Example, example_rows
from rootunroot.analysis.review import Review, ReviewSettings
from rootunroot.analysis.smoothing import Smoothing, SmoothSettings, with_all_points
from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.calls.filters import Filters
from rootunroot.arrivals.calls.measures import Handling, Measures, handling_time
from rootunroot.arrivals.calls.parse import parse, usable_tables
from rootunroot.arrivals.calls.reading import Reading
from rootunroot.arrivals.calls.table import CallTable
from rootunroot.arrivals.files.table import Table
from rootunroot.arrivals.read import read_columns
from rootunroot.errors import InputError
from rootunroot.teaching import simulate

from .store import Gone, Store, new_key

_EXAMPLE_HANDLE_SECONDS = 240


@dataclass(frozen=True)
class Dataset:
    """Uploaded tables and how to read them or, with no tables, an example."""

    owner: str = ""
    tables: tuple[str, ...] = ()
    reading: Reading = field(default_factory=Reading)
    example: str = "calls"
    n: int | None = None
    seed: int | None = None

    @property
    def shown_example(self) -> Example | None:
        return None if self.tables else EXAMPLES.get(self.example)

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "reading": self.reading.written()}

    @classmethod
    def from_json(cls, stored: dict[str, Any] | None) -> "Dataset":
        if not stored:
            return cls()
        try:
            tables, reading = tuple(dict.fromkeys(stored["tables"])), Reading(**stored["reading"])
            return cls(
                str(stored["owner"]),
                tables,
                reading,
                str(stored["example"]),
                stored["n"],
                stored["seed"],
            )
        except (KeyError, TypeError):
            raise Gone from None


class Datasets:
    """One worker's view of the store. All that it holds is a cache."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._example = lru_cache(maxsize=16, typed=True)(example_rows)
        self._load = lru_cache(maxsize=32)(CallTable.load)
        self._select = lru_cache(maxsize=64)(Arrivals)
        self._measures = lru_cache(maxsize=4)(self._read_measures)
        self._review = lru_cache(maxsize=8)(self._new_review)
        self._handling = lru_cache(maxsize=8)(self._read_handling)
        self._smoothing = lru_cache(maxsize=6)(Smoothing)

    def open(
        self, dataset: Dataset, filters: Filters | None = None, axis: str | None = None
    ) -> Arrivals:
        rows, example = self._rows(dataset), dataset.shown_example
        return self._select(rows, filters or Filters(), axis, example.support if example else None)

    def _rows(self, dataset: Dataset) -> CallTable:
        if not dataset.tables:
            return self._example(dataset.example, dataset.n, dataset.seed)
        store, owner = self.store, dataset.owner
        for table in dataset.tables:
            store.keep(owner, table)
        recipe = repr((_version(), dataset.tables, dataset.reading))
        key = hashlib.blake2b(recipe.encode(), digest_size=16).hexdigest()
        if not store.use(store.path(owner, key, "rows")):
            rows = parse([store.tables(owner, table) for table in dataset.tables], dataset.reading)
            with store.writing(owner, [key], "rows") as [path]:
                rows.save(path)
            store.drop_old_rows(owner)
        return self._load(store.path(owner, key, "rows"))

    def file_names(self, dataset: Dataset) -> list[str]:
        return [self.store.file_name(dataset.owner, key) for key in dataset.tables]

    def review(self, dataset: Dataset, settings: ReviewSettings) -> Review:
        return self._review(self.open(dataset, settings.filters, settings.axis), dataset, settings)

    def _new_review(self, arrivals: Arrivals, dataset: Dataset, settings: ReviewSettings) -> Review:
        return Review(arrivals, settings, partial(self._handling, dataset, settings.filters))

    def _read_handling(self, dataset: Dataset, filters: Filters) -> Handling | None:
        if not dataset.tables:
            return Handling(_EXAMPLE_HANDLE_SECONDS, "assumed for the example")
        return handling_time(
            [self.store.tables(dataset.owner, key) for key in dataset.tables],
            dataset.reading,
            filters,
        )

    def measures(self, dataset: Dataset) -> Measures:
        for table in dataset.tables:
            self.store.keep(dataset.owner, table)
        return self._measures(dataset)

    def _read_measures(self, dataset: Dataset) -> Measures:
        if not dataset.tables:
            return read_columns(simulate.far_out_points())
        return Measures(
            [self.store.tables(dataset.owner, key) for key in dataset.tables], dataset.reading
        )

    def smoothing(self, dataset: Dataset, settings: SmoothSettings) -> Smoothing:
        measures, whole = self.measures(dataset), with_all_points(settings)
        before = self._smoothing(measures, whole)
        return before if settings == whole else self._smoothing(measures, settings, before)

    def with_uploads(
        self, current: Dataset, owner: str, uploads: Sequence[str]
    ) -> tuple[Dataset, list[str]]:
        """The new data set, and complaints. Matching tables append; any others start afresh."""
        tables = {key: self._main_table(owner, key, current.reading) for key in uploads}
        try:
            loaded = [self._main_table(owner, key, current.reading) for key in current.tables[:1]]
        except Gone:
            loaded = []
        appends = bool(loaded) and any(table.matches(loaded[0]) for table in tables.values())
        model = loaded[0] if appends else tables[uploads[0]]
        base = current if appends else Dataset(owner, example=current.example)
        accepted = tuple(key for key, table in tables.items() if table.matches(model))
        complaints = []
        for key in (key for key in tables if key not in accepted):
            self.store.remove(owner, key)
            complaints.append(
                f"{tables[key].name} has other columns than {model.name}, so it was left out. "
                "Drop it alone to look at it."
            )
        return replace(base, tables=tuple(dict.fromkeys(base.tables + accepted))), complaints

    def _main_table(self, owner: str, key: str, reading: Reading) -> Table:
        """The table that reading would start from or, where that takes a choice, the first."""
        tables = self.store.tables(owner, key)
        try:
            return usable_tables(tables, reading)[0]
        except InputError:
            return tables[0]

    def from_files(self, paths: Sequence[Path], reading: Reading) -> Dataset:
        """A fresh copy of files that the operator named, for one browser."""
        owner, tables = new_key(), []
        for path in paths:
            try:
                with path.open("rb") as stream:
                    tables.append(self.store.add(owner, path.name, stream))
            except OSError as error:
                raise InputError(f"{path.name} could not be loaded: {error.strerror}.") from None
        return Dataset(owner, tuple(tables), reading)

    def without(self, dataset: Dataset, key: str) -> Dataset:
        self.store.remove(dataset.owner, key)
        self._forget()
        return replace(dataset, tables=tuple(table for table in dataset.tables if table != key))

    def delete_all(self, owner: str) -> None:
        self.store.remove_all(owner)
        self._forget()

    def _forget(self) -> None:
        caches = self._load, self._select, self._measures, self._smoothing, self._review
        for cache in (*caches, self._handling):
            cache.cache_clear()


@lru_cache(maxsize=1)
def _version() -> str:
    """Parsed rows are a cache, which another release makes afresh."""
    try:
        return version("rootunroot")
    except PackageNotFoundError:
        return "checkout"
