"""The route that files stream to. assets/upload.js is its other half."""

from contextlib import suppress
from threading import BoundedSemaphore
from urllib.parse import unquote

from flask import Flask, request

from rootunroot.analysis.uploads.datasets import Datasets
from rootunroot.analysis.uploads.store import is_key, new_key
from rootunroot.arrivals.calls.reading import Reading
from rootunroot.errors import InputError, Question
from rootunroot.limits import enforce_limit, limit

MOST_AT_ONCE = 24  # in one worker, so that stalled uploads leave it threads to answer with
_LONGEST_NAME = 120


def add_upload_route(server: Flask, datasets: Datasets, prefix: str) -> None:
    places = BoundedSemaphore(MOST_AT_ONCE)

    @server.put(f"{prefix}upload")
    def upload() -> dict[str, str]:
        if not places.acquire(blocking=False):
            raise InputError("The server is busy with other uploads. Try again in a moment.")
        try:
            return receive()
        finally:
            places.release()

    def receive() -> dict[str, str]:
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
