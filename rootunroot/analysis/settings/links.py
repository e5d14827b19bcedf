"""Settings in an address. Only those that differ from their defaults are written."""

import json
from collections.abc import Collection, Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from rootunroot.errors import InputError

MANGLED = "Part of the link could not be understood, so the defaults are shown."

_LONGEST = 8000
_TRACKING = ("utm_", "fbclid", "gclid")  # Other sites add these names to links.


def encode(values: Mapping[str, Any]) -> str:
    """The part of an address from its "?" on. A value is JSON or a bare word."""
    texts = {name: _as_text(value) for name, value in values.items()}
    return f"?{urlencode(texts, safe=':,')}" if texts else ""


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, separators=(",", ":")).removesuffix(".0")


def decode(search: str, names: Collection[str]) -> dict[str, Any]:
    """The values that an address holds, which must be among `names`."""
    values = {}
    for name, text in parse_qsl(search[:_LONGEST].removeprefix("?"), keep_blank_values=True):
        if name in names:
            try:
                values[name] = json.loads(text)
            except (ValueError, RecursionError):
                values[name] = text
        elif not name.startswith(_TRACKING):
            raise InputError(MANGLED)
    return values
