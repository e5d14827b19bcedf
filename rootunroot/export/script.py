"""A page's numbers as a few lines of Python. A user's text enters only through `repr`."""

from collections.abc import Sequence

import numpy as np

from rootunroot.analysis.code import call
from rootunroot.analysis.smoothing import Smoothing
from rootunroot.analysis.topics.topic import Topic
from rootunroot.analysis.uploads.datasets import PASTED, Dataset, Datasets
from rootunroot.arrivals.calls.filters import Filters


def _script(lines: Sequence[str]) -> str:
    imports = sorted(
        {"import rootunroot as ru", *(x for x in lines if x.startswith(("import ", "from ")))},
        key=lambda line: (line.startswith("from "), line),
    )
    return "\n".join([*imports, "", *(line for line in lines if line not in imports), ""])


def _files(datasets: Datasets, dataset: Dataset) -> list[str]:
    """Lines that define `files`. Pasted text is in no file, so the lines hold it."""
    lines, sources = [], []
    for key, name in zip(dataset.files, datasets.file_names(dataset), strict=True):
        if name == PASTED:
            text = datasets.store.upload(dataset.owner, key).read_text("utf-8", "replace")
            lines.append("import io")
            sources.append(f"io.StringIO({text!r})")
        else:
            sources.append(repr(name))
    return [*lines, f"files = [{', '.join(sources)}]"]


def _read_arrivals(source: str, dataset: Dataset, filters: Filters, axis: str | None) -> str:
    options = {**dataset.reading.not_default(), "axis": axis, **filters.not_default()}
    return call("arrivals = ru.read_arrivals", source, **options)


def topic_script(datasets: Datasets, dataset: Dataset, topic: Topic) -> str:
    settings, example = topic.settings, dataset.example
    if dataset.files:
        lines, source = _files(datasets, dataset), "files"
    else:
        lines, source = ["from rootunroot.analysis.examples import EXAMPLES"], "simulated"
        lines.append(f"simulated = EXAMPLES[{example.example!r}].make({example.n}, {example.seed})")
    lines.append(_read_arrivals(source, dataset, settings.filters, settings.axis))
    if support := topic.arrivals.support:
        lines += ["import dataclasses", f"arrivals = dataclasses.replace(arrivals, {support=})"]
    return _script([*lines, *topic.script()])


def smooth_script(
    datasets: Datasets, dataset: Dataset, filters: Filters | None, result: Smoothing
) -> str:
    """With `filters`, the columns are those of arrivals."""
    settings, curve = result.settings, result.curve
    if not dataset.files:
        lines = ["from rootunroot.teaching.simulate import far_out_points"]
        lines.append("columns = ru.read_columns(far_out_points())")
    elif filters is None:
        lines = _files(datasets, dataset)
        lines.append(call("columns = ru.read_columns", "files", **dataset.reading.not_default()))
    else:
        lines = [*_files(datasets, dataset), _read_arrivals("files", dataset, filters, None)]
        lines.append("columns = arrivals.columns()")
    lines.append(f"x, y = columns.values({settings.x!r}), columns.values({settings.y!r}).copy()")
    if settings.without_zeros:
        lines.append("y[y == 0] = float('nan')")
    if result.left_out.any():
        lines.append(f"y[{np.flatnonzero(result.left_out).tolist()}] = float('nan')")
    options = {name: getattr(settings, name) for name in ("degree", "kernel", "weights", "design")}
    widths = {name: float(getattr(curve, name)) for name in ("bandwidth", "design_bandwidth")}
    lines.append(call("curve = ru.smooth", "x", "y", **options, **widths))
    return _script([*lines, "table = curve.to_frame()"])
