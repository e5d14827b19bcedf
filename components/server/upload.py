"""The route that files stream to. assets/upload.js is its other half."""

from contextlib import suppress
from urllib.parse import unquote

from flask import Flask, request

from rootunroot.analysis.uploads.datasets import Datasets
from rootunroot.analysis.uploads.store import is_key, new_key
from rootunroot.arrivals.calls.reading import Reading
from rootunroot.errors import Question
from rootunroot.limits import enforce_limit, limit

_LONGEST_NAME = 120


def add_upload_route(server: Flask, datasets: Datasets, prefix: str) -> None:
    @server.put(f"{prefix}upload")
    def upload() -> dict[str, str]:
        given = unquote(request.headers.get("X-File-Name", ""))
        name = "".join(filter(str.isprintable, given))[:_LONGEST_NAME] or "upload"
        owner = request.headers.get("X-Owner", "")
        owner = owner if is_key(owner) else new_key()
        request.max_content_length = limit("upload_bytes") + 1
        enforce_limit("upload_bytes", request.content_length or 0, name)
        key = datasets.store.add(owner, name, request.stream, request.content_length)
        try:
            with suppress(Question):  # The page asks it.
                datasets.tables(owner, key, Reading())
        except BaseException:
            datasets.store.remove(owner, [key])
            raise
        return {"owner": owner, "key": key}
