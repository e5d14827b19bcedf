"""A page's numbers as a few lines of Python. A user's text enters only through `repr`."""

from collections.abc import Sequence

from rootunroot.analysis.code import call
from rootunroot.analysis.topics.topic import Topic
from rootunroot.analysis.uploads.datasets import PASTED, Dataset, Datasets
from rootunroot.arrivals.calls.filters import Filters


def as_script(lines: Sequence[str]) -> str:
    """The lines, with their imports first."""
    imports = sorted(
        {"import rootunroot as ru", *(x for x in lines if x.startswith(("import ", "from ")))},
        key=lambda line: (line.startswith("from "), line),
    )
    return "\n".join([*imports, "", *(line for line in lines if line not in imports), ""])


def file_lines(datasets: Datasets, dataset: Dataset) -> list[str]:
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


def reading_line(source: str, dataset: Dataset, filters: Filters, axis: str | None) -> str:
    """The line that defines `arrivals`."""
    options = {**dataset.reading.not_default(), "axis": axis, **filters.not_default()}
    return call("arrivals = ru.read_arrivals", source, **options)


def topic_script(datasets: Datasets, dataset: Dataset, topic: Topic) -> str:
    settings, example = topic.settings, dataset.example
    if dataset.files:
        lines, source = file_lines(datasets, dataset), "files"
    else:
        lines, source = ["from rootunroot.analysis.examples import EXAMPLES"], "simulated"
        lines.append(f"simulated = EXAMPLES[{example.example!r}].make({example.n}, {example.seed})")
    lines.append(reading_line(source, dataset, settings.filters, settings.axis))
    if support := topic.arrivals.support:
        lines += ["import dataclasses", f"arrivals = dataclasses.replace(arrivals, {support=})"]
    return as_script([*lines, *topic.script()])
