"""Builds the app."""

import time
from pathlib import Path
from threading import Thread

from dash import Dash, Input, Output, dcc, get_asset_url, html

from rootunroot.analysis.uploads.datasets import Datasets
from rootunroot.analysis.uploads.store import Store

from . import data_panel, downloads, navigation
from .config import Config
from .pages import explore, learn, review, smooth
from .server.failures import explain_failures
from .server.guard import guard
from .server.upload import add_upload_route

_SWEEP_SECONDS = 600

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title>
<link rel="icon" href="{icon}" type="image/svg+xml">{%css%}</head>
<body>{%app_entry%}
<div id="trouble" class="message error" role="alert" hidden>
<p></p><button class="quiet">Close</button></div>
<input type="file" id="file-input" multiple hidden aria-label="Files to load">
{%config%}{%scripts%}{%renderer%}</body>
</html>"""


def create_app(config: Config) -> Dash:
    app = Dash(
        __name__,
        assets_folder=str(Path(__file__).resolve().parents[1] / "assets"),
        title="rootunroot",
        update_title="",
        health_endpoint="health",
        enable_mcp=False,
        suppress_callback_exceptions=True,  # Pages are built when they are first visited.
    )
    app.index_string = _INDEX.replace("{icon}", get_asset_url("icon.svg"))
    store = Store(config.data_folder)
    datasets = Datasets(store)
    app.layout = html.Div(
        [
            _header(),
            *navigation.layout(),
            *downloads.dialog(),
            dcc.Store(id="display"),
            dcc.Store(id="opened-at"),
            dcc.Store(id="saved-settings"),
            dcc.Store(id="dataset", storage_type="session"),
        ],
        className="app",
    )
    app.clientside_callback(
        "() => window.rootunroot.display()", Output("display", "data"), Input("theme", "id")
    )
    navigation.register(app)
    downloads.register_dialog(app)
    review.register(app, datasets)
    app.clientside_callback(
        "() => [window.rootunroot.ownPath(), location.search]",
        Output("opened-at", "data"),
        Input("theme", "id"),
    )
    learn.register(app)
    smooth.register(app, datasets)
    data_panel.register(app, datasets, config.preload)
    explore.register(app, datasets, config.preload)
    add_upload_route(app.server, store, app.config.routes_pathname_prefix)
    explain_failures(app.server)
    guard(app, config.allowed_hosts)
    Thread(target=_sweep_forever, args=[store], daemon=True).start()
    return app


def _header() -> html.Header:
    return html.Header(
        [
            html.Img(src=get_asset_url("icon.svg"), alt=""),
            html.H1("rootunroot"),
            navigation.links(),
            html.Button("Light / dark", id="theme", className="quiet"),
        ]
    )


def _sweep_forever(store: Store) -> None:
    while True:
        store.sweep()
        time.sleep(_SWEEP_SECONDS)
