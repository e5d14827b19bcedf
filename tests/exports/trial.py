"""Write one seed's export, read it back with no options, and say how that went."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import rootunroot as ru

from .shapes import SHAPES, one_of, simulate_calls
from .vocabulary import LANGUAGES

OUTCOMES = ("right", "asked", "refused", "wrong")
_MOST_QUESTIONS = 3


@dataclass(frozen=True)
class Export:
    shape: str
    paths: list
    per_hour: np.ndarray
    """The true calls in each hour of the day."""


def write_export(folder, seed):
    rng = np.random.default_rng(seed)
    calls, shape = simulate_calls(rng), list(SHAPES)[seed % len(SHAPES)]
    language = one_of(rng, *LANGUAGES, None)
    words = LANGUAGES[language or "en"]
    table = SHAPES[shape](rng, calls, words)
    separator = one_of(rng, ",", ",", ";", "\t", "|")
    parts = [table]
    if shape != "grid":
        parts = _spelled(rng, _overlapping(rng, table.reset_index(drop=True), shape), words)
    paths = [folder / f"{seed}-{number}.csv" for number in range(len(parts))]
    for path, part in zip(paths, parts, strict=True):
        part.to_csv(
            path,
            sep=separator,
            decimal="," if separator == ";" else ".",
            index=False,
            header=language is not None or shape == "grid",
        )
    return Export(shape, paths, np.bincount(calls.time.dt.hour, minlength=24))


def _overlapping(rng, table, shape):
    """One file, or two that share some days. The earlier one's counts may since have changed."""
    if rng.random() < 0.75:
        return [table]
    days = table.time.dt.normalize()
    start, end = days.quantile(np.sort(rng.uniform(0.2, 0.8, 2)), interpolation="lower")
    earlier, later = table[days <= end].copy(), table[days >= start]
    if shape == "intervals" and rng.random() < 0.5:
        is_late = (days[earlier.index] >= start) & (rng.random(len(earlier)) < 0.15)
        earlier.loc[is_late & (earlier["count"] > 1), "count"] -= 1
    if rng.random() < 0.5:
        earlier = earlier.assign(exported=f"{end + pd.Timedelta(days=1):%Y-%m-%d}")
        later = later.assign(exported=f"{days.max() + pd.Timedelta(days=1):%Y-%m-%d}")
    return [earlier, later]


def _spelled(rng, parts, words):
    """With rows and columns in some order, and stamps in some spelling."""
    dates = ["%Y-%m-%d", "%Y-%m-%d", "%d %b %Y"]
    if parts[0].time.dt.day.max() > 12:  # Otherwise nothing could tell the day from the month.
        dates += ["%d.%m.%Y", "%m/%d/%Y"]
    date, clock = one_of(rng, *dates), one_of(rng, "%H:%M:%S", "%H:%M:%S", "%I:%M:%S %p")
    order = one_of(rng, "as made", "time", "time", "newest first", "random")
    is_split, is_numbered = rng.random() < 0.3 and "end" not in parts[0], rng.random() < 0.3
    roles = list(rng.permutation(parts[0].columns))
    spelled = []
    for whole in parts:
        part = whole[roles]
        if order == "random":
            part = part.sample(frac=1, random_state=rng)
        elif order != "as made":
            part = part.sort_values("time", kind="stable")[:: 1 if order == "time" else -1]
        columns = {"row": np.arange(len(part)) + 1} if is_numbered else {}
        for role, values in part.items():
            if role == "time" and is_split:
                columns.update(date=values.dt.strftime(date), clock=values.dt.strftime(clock))
            elif role in ("time", "end"):
                columns[role] = values.dt.strftime(f"{date} {clock}")
            else:
                columns[role] = values
        spelled.append(pd.DataFrame(columns).rename(columns=words))
    return spelled


def outcome_of(export, answers=None, asked=0):
    """Right means every hour's count exactly. Asked means that an offered answer leads there."""
    try:
        receipt = ru.read_arrivals(export.paths, **(answers or {})).receipt
    except ru.Question as question:
        replies = question.answers.values() if asked < _MOST_QUESTIONS else ()
        outcomes = (outcome_of(export, {**(answers or {}), **r}, asked + 1) for r in replies)
        return "asked" if any(o in ("right", "asked") for o in outcomes) else "refused"
    except ru.InputError:
        return "refused"
    return "right" if np.array_equal(receipt.per_hour, export.per_hour) else "wrong"
