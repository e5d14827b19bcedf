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
    texts = {
        name: value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
        for name, value in values.items()
    }
    return f"?{urlencode(texts, safe=':,')}" if texts else ""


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
