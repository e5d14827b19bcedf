"""What an operator sets."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from rootunroot.analysis.settings.all import AllSettings
from rootunroot.analysis.uploads.datasets import Datasets
from rootunroot.analysis.uploads.state import State
from rootunroot.errors import InputError


@dataclass(frozen=True)
class Preload:
    """Files that every visitor starts with, and where the settings start."""

    files: tuple[Path, ...]
    settings: AllSettings

    def state(self, datasets: Datasets, owner: str) -> State:
        """With a fresh copy of the files, for one browser."""
        keys = []
        for path in self.files:
            try:
                with path.open("rb") as stream:
                    keys.append(datasets.store.add(owner, path.name, stream))
            except OSError as error:
                raise InputError(f"{path.name} could not be loaded: {error.strerror}.") from None
        return State(owner=owner, calls=tuple(keys), settings=self.settings)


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
