"""Where the Smooth page's table comes from. One that cannot be used leaves the present one."""

from dash import Dash, Input, Output, ctx

from rootunroot.analysis.uploads.datasets import Dataset, Datasets
from rootunroot.arrivals.calls.measures import Measures
from rootunroot.arrivals.files.table import listed
from rootunroot.errors import InputError

from ..callbacks import Changes, callback, inputs, outputs, states
from ..inputs import Given
from ..widgets.fields import options

_CHANGES = (
    *(f"{name}.{part}" for name in ("source", "x", "y") for part in ("value", "options")),
    *("table.data", "upload.data", "message.children", "delete.hidden", "source-help.children"),
)
_LABELS = {
    "example": "A simulated example",
    "explored": "The data in Explore",
    "upload": "The file dropped here",
}


def register(app: Dash, datasets: Datasets) -> None:
    given = {
        **inputs(["uploaded"], "data", "smooth-"),
        **inputs(["source"], "value", "smooth-"),
        **inputs(["delete", "cancel-reading"], "n_clicks", "smooth-"),
        "explored": Input("dataset", "data"),
        **states(["upload", "table"], "data", "smooth-"),
    }
    running = [(Output("smooth-reading", "hidden"), False, True)]

    @callback(app, outputs(_CHANGES, "smooth-"), given, running=running)
    def choose_table(given: Given) -> Changes:
        trigger = str(ctx.triggered_id).removeprefix("smooth-")
        upload, wanted = Dataset.from_json(given["upload"]), given["source"]
        complaints: list[str] = []
        if trigger == "delete":
            for key in upload.tables:
                upload = datasets.without(upload, key)
        elif trigger == "uploaded" and given["uploaded"]:
            before, (upload, complaints) = upload, _with_files(datasets, upload, given["uploaded"])
            if upload == before:
                return {"message.children": " ".join(complaints)}
            wanted = "upload"
        own = {"explored": Dataset.from_json(given["explored"]), "upload": upload}
        sources = {"example": Dataset()} | {name: own[name] for name in own if own[name].tables}
        wanted = wanted or list(sources)[-1]
        try:
            measures = datasets.measures(sources.get(wanted, Dataset()))
        except InputError as error:
            # Explore's data need not suit this page, unless it was asked for.
            complaints += [str(error)] * (wanted == "upload" or trigger == "source")
            wanted, measures = "example", datasets.measures(Dataset())
        wanted = wanted if wanted in sources else "example"
        changes = {
            "upload.data": upload.to_json(),
            "message.children": " ".join(complaints) or None,
            "source.value": wanted,
            "source.options": options({name: _LABELS[name] for name in sources}),
            "source-help.children": _about(measures, wanted),
            "delete.hidden": wanted != "upload",
        }
        is_shown = given["table"] and Dataset.from_json(given["table"]) == sources[wanted]
        return changes if is_shown else changes | _afresh(sources[wanted], measures)


def _with_files(datasets: Datasets, current: Dataset, batch: Given) -> tuple[Dataset, list[str]]:
    if not batch["tables"]:
        return current, batch["errors"]
    try:
        new, complaints = datasets.with_uploads(current, batch["owner"], batch["tables"])
        datasets.measures(new)
    except InputError as error:
        for key in batch["tables"]:
            datasets.without(Dataset(batch["owner"]), key)
        return current, [*batch["errors"], str(error)]
    return new, batch["errors"] + complaints


def _about(measures: Measures, source: str) -> str:
    return "Two points lie far out in x." if source == "example" else listed(measures.file_names, 2)


def _afresh(table: Dataset, measures: Measures) -> Changes:
    (x, y), choices = measures.likely_pair(), options({name: name for name in measures.names})
    columns = {"x.value": x, "y.value": y, "x.options": choices, "y.options": choices}
    return {"table.data": table.to_json(), **columns}
