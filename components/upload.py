"""The route that files stream to. assets/upload.js is its other half."""

from urllib.parse import unquote

import duckdb
from flask import Flask, current_app, request

from rootunroot.analysis.store import Store, is_key, new_key
from rootunroot.core.errors import InputError
from rootunroot.core.limits import enforce_limit

_LONGEST_NAME = 120


def add_upload_route(server: Flask, store: Store, prefix: str) -> None:
    @server.put(f"{prefix}upload")
    def upload() -> tuple[dict[str, str], int]:
        given = unquote(request.headers.get("X-File-Name", ""))
        name = "".join(filter(str.isprintable, given))[:_LONGEST_NAME] or "upload"
        owner = request.headers.get("X-Owner", "")
        owner = owner if is_key(owner) else new_key()
        try:
            enforce_limit("upload_bytes", request.content_length or 0, name)
            return {
                "owner": owner,
                "table": store.add(owner, name, request.stream, request.content_length),
            }, 200
        except InputError as error:
            return {"error": str(error)}, 422
        except (OSError, duckdb.IOException):
            current_app.logger.exception("An upload could not be stored")
            return {"error": f"{name}: The server could not store it. Its disk may be full."}, 507
