"""The stated limits. An operator changes one with ROOTUNROOT_MAX_<NAME>."""

import os

from .errors import InputError

_DEFAULTS = {
    "bins": 65_536,
    "columns": 5_000,
    "rows": 100_000_000,
    "upload_bytes": 2_000_000_000,
    "unpacked_bytes": 10_000_000_000,
    "stored_bytes": 20_000_000_000,
    "memory_bytes": 0,  # A share of the machine's memory.
}


def limit(name: str) -> int:
    variable = f"ROOTUNROOT_MAX_{name.upper()}"
    setting = os.environ.get(variable)
    if setting is None:
        return _DEFAULTS[name]
    if not setting.isdecimal():
        raise InputError(f"{variable} must be a whole number; it is {setting!r}.")
    return int(setting)


def enforce_limit(name: str, amount: int, subject: str) -> None:
    if amount > limit(name):
        unit = name.replace("upload_", "").replace("unpacked_bytes", "bytes unpacked")
        raise InputError(
            f"{subject} is over the limit of {limit(name):,} {unit}. Use a smaller export, "
            f"or raise ROOTUNROOT_MAX_{name.upper()}."
        )
