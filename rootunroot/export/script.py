"""A page's numbers as a few lines of Python. A user's text enters only through `repr`."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from rootunroot.analysis.comparing import Comparing
from rootunroot.analysis.explore import Exploration
from rootunroot.analysis.plan import LEAST_STAFFED_CALLS, Plan
from rootunroot.analysis.smoothing import Smoothing
from rootunroot.analysis.uploads.datasets import Dataset
from rootunroot.arrivals.arrivals import Arrivals
from rootunroot.arrivals.calls.filters import Filters
from rootunroot.errors import InputError

_WIDTH = 88


def _call(start: str, *given: str, **options: Any) -> str:
    """Options that are empty are left out."""
    named = [f"{name}={value!r}" for name, value in options.items() if _is_set(value)]
    parts = [*given, *named]
    line = f"{start}({', '.join(parts)})"
    if len(line) <= _WIDTH:
        return line
    return "\n    ".join([f"{start}(", *(f"{part}," for part in parts)]) + "\n)"


def _is_set(value: Any) -> bool:
    return value not in (None, (), [], {})


def _script(lines: Sequence[str]) -> str:
    imports = sorted(
        {"import rootunroot as ru", *(x for x in lines if x.startswith(("import ", "from ")))},
        key=lambda line: (line.startswith("from "), line),
    )
    return "\n".join([*imports, "", *(line for line in lines if line not in imports), ""])


def _reading(dataset: Dataset) -> Mapping[str, Any]:
    return {**vars(dataset.reading), "keep_midnight": dataset.reading.keep_midnight or None}


def _load(dataset: Dataset, files: Sequence[str], arrivals: Arrivals) -> list[str]:
    lines, source = [], repr(list(files))
    if not dataset.tables:
        lines = [
            "from rootunroot.analysis.examples import EXAMPLES",
            f"simulated = EXAMPLES[{dataset.example!r}].make({dataset.n!r}, {dataset.seed!r})",
        ]
        source = "simulated"
    options = {**_reading(dataset), "axis": arrivals.chosen_axis, **arrivals.filters.as_options()}
    lines.append(_call("arrivals = ru.read_arrivals", source, **options))
    if arrivals.support:
        support = tuple(map(float, arrivals.support))
        lines += ["import dataclasses", f"arrivals = dataclasses.replace(arrivals, {support=})"]
    return lines


def _estimate(start: str, result: Exploration) -> str:
    settings, smoother = result.settings, result.settings.smoother_for(result.arrivals)
    own = {f.name: getattr(smoother, f.name) for f in fields(smoother) if f.init}  # type: ignore[arg-type]
    text = _call(f"ru.{type(smoother).__name__}", **own) if smoother.amount else repr(smoother.name)
    bins = repr(settings.bins or "auto")
    return _call(start, bins, text, weights=settings.weights, unroot=settings.unroot)


def explore_script(dataset: Dataset, files: Sequence[str], result: Exploration) -> str:
    return _script(
        [
            *_load(dataset, files, result.arrivals),
            _estimate("fit = arrivals.estimate", result),
            _call("table = fit.to_frame", repr(result.settings.level), repr(result.settings.band)),
        ]
    )


def _narrowing(whole: Filters, part: Filters) -> dict[str, Any]:
    added = replace(part, where=part.where[len(whole.where) :]).as_options()
    before = replace(whole, where=()).as_options()
    return {name: value for name, value in added.items() if value != before[name]}


def compare_script(dataset: Dataset, files: Sequence[str], found: Comparing) -> str:
    reference, filters = found.groups[found.reference], found.arrivals.filters
    groups = [
        f"    {name!r}: {_call('arrivals.select', **_narrowing(filters, r.arrivals.filters))},"
        for name, r in found.groups.items()
    ]
    options = {
        "on": found.settings.on,
        "level": found.fit_settings.level,
        "comparisons": len(groups) - 1,
    }
    return _script(
        [
            *_load(dataset, files, replace(reference.arrivals, filters=filters)),
            *("groups = {", *groups, "}"),
            f"fits = {{name: {_estimate('group.estimate', reference)}",
            "        for name, group in groups.items()}",
            f"reference = fits.pop({found.reference!r})",
            f"comparisons = {{name: {_call('ru.compare', 'fit', 'reference', **options)}",
            "               for name, fit in fits.items()}",
        ]
    )


def plan_script(dataset: Dataset, files: Sequence[str], plan: Plan) -> str:
    first, last = (f"{day:%Y-%m-%d}" for day in plan.history.index[[0, -1]])
    today = "None" if plan.so_far is None else f"pd.Series({plan.so_far.to_dict()!r})"
    closed = [day.isoformat() for day in plan.closed]
    lines = [
        "import pandas as pd",
        *_load(dataset, files, plan.arrivals),
        f"model = ru.fit_days(arrivals.table({plan.minutes}).loc[{first!r}:{last!r}])",
        f"dates = pd.date_range('{plan.dates[0]:%Y-%m-%d}', periods={len(plan.dates)})",
        f"so_far, closed = {{dates[0]: {today}}}, {closed!r}",
        "forecast = pd.concat({d: model.forecast(d, 0.95, so_far.get(d), closed) for d in dates})",
    ]
    try:
        queue = plan.queue
    except InputError:  # No handle time is known.
        return _script(lines)
    lines.append(f"calls = forecast['mean'].where(forecast['mean'] >= {LEAST_STAFFED_CALLS}, 0)")
    if (plan.lengths != plan.minutes).any():
        lengths = plan.lengths[: len(plan.lengths) // len(plan.dates)].clip(min=1).tolist()
        lines.append(f"calls = calls * {plan.minutes} / ({lengths} * len(dates))  # minutes open")
    return _script([*lines, _call("staffing = ru.staff", "calls.to_numpy()", **queue)])


def smooth_script(dataset: Dataset, files: Sequence[str], result: Smoothing) -> str:
    settings, curve = result.settings, result.curve
    source = repr(list(files)) if dataset.tables else "far_out_points()"
    lines = [] if dataset.tables else ["from rootunroot.teaching.simulate import far_out_points"]
    lines += [
        _call("columns = ru.read_columns", source, **_reading(dataset)),
        f"x, y = columns.values({settings.x!r}), columns.values({settings.y!r}).copy()",
    ]
    if settings.without_zeros:
        lines.append("y[y == 0] = float('nan')")
    if result.left_out.any():
        lines.append(f"y[{np.flatnonzero(result.left_out).tolist()}] = float('nan')")
    options = {name: getattr(settings, name) for name in ("degree", "kernel", "weights", "design")}
    widths = {name: float(getattr(curve, name)) for name in ("bandwidth", "design_bandwidth")}
    lines.append(_call("curve = ru.smooth", "x", "y", **options, **widths))
    return _script([*lines, "table = curve.to_frame()"])
