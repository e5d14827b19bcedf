"""rootunroot serve"""

import errno
import logging
import os
import socket
import webbrowser
from dataclasses import replace
from pathlib import Path
from threading import Thread
from typing import Any

import click

from rootunroot.errors import InputError
from rootunroot.limits import limit

from .options import given
from .reading import axis_option, open_review, reading_options

_USUAL_PORT = 8050


@click.command()
@reading_options(files_required=False)
@axis_option
@click.option("--group", metavar="COLUMN", help="The column that the filters start on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"{_USUAL_PORT}, or any free port if that is taken.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(
    files: list[Path],
    group: str | None,
    port: int | None,
    host: str,
    no_browser: bool,
    **options: Any,
) -> None:
    """Run the dashboard. Every visitor starts with FILE loaded, if given."""
    from rootunroot.analysis.in_force import own_column
    from rootunroot.analysis.settings.all import AllSettings
    from rootunroot.components import Config, Preload, create_app

    config = Config.from_environment()
    config = replace(config, allowed_hosts=(*config.allowed_hosts, host))
    if any(str(file) == "-" for file in files):
        raise InputError("serve needs a file, not standard input.")
    if files:
        settings = AllSettings().with_options(given(options))
        arrivals = open_review(files, settings).arrivals
        for column, _ in settings.filters.where:
            own_column(arrivals, column)
        settings = settings.with_values("views", group=group and own_column(arrivals, group))
        config = replace(config, preload=Preload(tuple(files), settings))
    run(create_app(config).server, host, port, open_browser=not no_browser)


def run(application: Any, host: str, port: int | None, open_browser: bool) -> None:
    import waitress

    listener, prefix = _listen(host, port), os.environ.get("DASH_URL_BASE_PATHNAME", "/")
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    address = f"http://{shown}:{listener.getsockname()[1]}{prefix}"
    click.echo(f"rootunroot is at {address}  (Ctrl+C stops it)")
    if open_browser:
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    size = limit("upload_bytes") + 1
    waitress.serve(
        application, sockets=[listener], threads=8, max_request_body_size=size, _quiet=True
    )


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, _USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise InputError(f"Cannot listen on {host}: {error.strerror}.") from None
        if port is None:
            return _listen(host, 0)
        raise InputError(f"Port {port} is in use. Choose another with `port`.", "port") from None
