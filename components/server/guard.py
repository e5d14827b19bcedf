"""Refusing requests that another site made, and keeping the page from calling any other host."""

import ipaddress
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from dash import Dash
from flask import Response, request

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


def guard(app: Dash, allowed_hosts: Iterable[str]) -> None:
    names = {"localhost", *(host.lower() for host in allowed_hosts)}
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(app.csp_hashes())}; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )

    def refuse_strangers() -> Response | None:
        if not _is_own_host(request.host, names):
            reason = "This server does not answer to that host name. See ROOTUNROOT_ALLOWED_HOSTS."
            return Response(reason, 400, mimetype="text/plain")
        if _is_from_another_site():
            return Response("Requests from other sites are refused.", 403, mimetype="text/plain")
        return None

    app.server.before_request_funcs.setdefault(None, []).insert(0, refuse_strangers)

    @app.server.after_request
    def add_headers(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        return response


def _is_own_host(host: str, names: set[str]) -> bool:
    """Another site can point its own name at this machine, but cannot pose as a bare address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in names or ipaddress.ip_address(name) is not None
    except ValueError:
        return False


def _is_own_origin(origin: str, is_attested: bool) -> bool:
    """A proxy may pass on the host without its port, as nginx's `$host` does.

    On localhost, where other ports are other programs, the browser must then vouch for the page.
    """
    theirs, ours = origin.partition("://")[2].lower(), request.host.lower()
    differs_by_port = re.fullmatch(rf"{re.escape(ours)}:\d+", theirs) is not None
    return theirs == ours or (differs_by_port and (is_attested or ours not in _LOOPBACK))


def _is_from_another_site() -> bool:
    origin = request.headers.get("Origin")
    site = request.headers.get("Sec-Fetch-Site", "none")
    if origin is not None and not _is_own_origin(origin, is_attested=site == "same-origin"):
        return True
    is_followed_link = (
        request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    )
    return site not in ("same-origin", "none") and not is_followed_link
