"""Agents for a service target: Erlang C, and Erlang A when callers give up."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaincc, gammaln, logsumexp, xlogy

from rootunroot.core.arrays import Floats, as_floats
from rootunroot.errors import InputError, is_number

_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(96)
_MOST_LOAD = 1e8
_INTERVALS_A_BLOCK = 1000  # Each needs a row of nodes.


@dataclass(frozen=True, eq=False, repr=False)
class Staffing:
    """Numbers for one interval, or arrays with one value for each."""

    agents: np.ndarray | int
    scheduled: np.ndarray | int
    """Agents to roster, so that `agents` are left after shrinkage."""
    service_level: Floats | float
    """The share of all calls that are answered within the time."""
    occupancy: Floats | float
    abandoned: Floats | float

    def __repr__(self) -> str:
        size = np.size(self.agents)
        if not size:
            return "Staffing for no intervals"
        most, least = ("up to ", "at least ") if size > 1 else ("", "")
        return (
            f"Staffing for {size:,} interval{'s' * (size > 1)}: "
            f"{most}{np.max(self.agents):,} agents, {np.max(self.scheduled):,} scheduled; "
            f"service level {least}{np.min(self.service_level):.1%}"
        )


def staff(
    calls: ArrayLike,
    minutes: float,
    handle_seconds: float,
    target: float = 0.8,
    within_seconds: float = 20,
    shrinkage: float = 0.0,
    patience_seconds: float | None = None,
    *,
    max_occupancy: float = 1.0,
) -> Staffing:
    """The fewest agents who answer `target` of `calls` in `minutes` within `within_seconds`.

    With `patience_seconds`, callers hang up after that long on average (Erlang A); without, they
    wait for ever (Erlang C). Each interval is taken to be in steady state.

    >>> import rootunroot as ru
    >>> plan = ru.staff(100, minutes=30, handle_seconds=180, shrinkage=0.3)
    >>> plan.agents, plan.scheduled, round(plan.service_level, 5)
    (14, 20, 0.88835)
    """
    volume = as_floats("calls", calls)
    rules = {
        "minutes must be above 0": is_number(minutes) and minutes > 0,
        "handle_seconds must be above 0": is_number(handle_seconds) and handle_seconds > 0,
        "target must lie between 0 and 1, such as 0.8": is_number(target) and 0 < target < 1,
        "within_seconds cannot be negative": is_number(within_seconds) and within_seconds >= 0,
        "shrinkage must be at least 0 and below 1, such as 0.3": is_number(shrinkage)
        and 0 <= shrinkage < 1,
        "patience_seconds must be above 0": patience_seconds is None
        or (is_number(patience_seconds) and patience_seconds > 0),
        "max_occupancy must be from 0.01 to 1": is_number(max_occupancy)
        and 0.01 <= max_occupancy <= 1,
        "calls must be finite and not negative": bool(
            np.isfinite(volume).all() and (volume >= 0).all()
        ),
    }
    for rule, is_kept in rules.items():
        if not is_kept:
            raise InputError(f"{rule}.")
    load = volume.ravel() * handle_seconds / (60 * minutes)
    if (load > _MOST_LOAD).any():
        raise InputError("That is more work than 100 million agents could do. Check the units.")
    # From here on, time is in handle times.
    wait = within_seconds / handle_seconds
    patience = None if patience_seconds is None else patience_seconds / handle_seconds
    busy = np.maximum(load, 1e-12)

    def serve(agents: Floats) -> tuple[Floats, Floats, Floats]:
        if patience is None:
            level, lost = _erlang_c(agents, busy, wait)
        else:
            pairs = np.array([agents, busy])
            blocks = np.array_split(pairs, 1 + len(busy) // _INTERVALS_A_BLOCK, axis=1)
            level, lost = np.hstack([_erlang_a(a, b, wait, patience) for a, b in blocks])
        return level, lost, busy * (1 - lost) / agents

    too_few, enough = np.zeros_like(load), np.ceil(load / max_occupancy + 10 * np.sqrt(load) + 30)
    while (enough - too_few > 1).any():
        middle = np.ceil((too_few + enough) / 2)
        level, _, occupancy = serve(middle)
        meets = (level >= target) & (occupancy <= max_occupancy + 1e-12)
        too_few, enough = np.where(meets, too_few, middle), np.where(meets, middle, enough)
    level, lost, occupancy = serve(enough)
    agents = np.where(load > 0, enough, 0).astype(int)
    # The tolerance keeps 21 / 0.7 from being rounded up to 31.
    scheduled = np.ceil(agents / (1 - shrinkage) - 1e-9).astype(int)
    results = (
        agents,
        scheduled,
        np.where(load > 0, level, 1),
        occupancy * (load > 0),
        lost * (load > 0),
    )
    shaped: list[Any] = [r.reshape(volume.shape) if volume.ndim else r.item() for r in results]
    return Staffing(*shaped)


def _log_inverse_blocking(agents: Floats, load: Floats) -> Floats:
    """-log of Erlang B: a ratio of Poisson terms or, far below the load, a geometric series."""
    tail = gammaincc(agents + 1, load)
    exact = np.log(np.maximum(tail, 1e-300)) - (xlogy(agents, load) - load - gammaln(agents + 1))
    return np.where(tail > 1e-280, exact, -np.log(np.maximum(1 - agents / load, 1e-300)))


def _erlang_c(agents: Floats, load: Floats, wait: float) -> tuple[Floats, Floats]:
    spare, blocking = np.maximum(agents - load, 0), np.exp(-_log_inverse_blocking(agents, load))
    delayed = agents * blocking / (spare + load * blocking)
    return np.where(spare > 0, 1 - delayed * np.exp(-spare * wait), 0), np.zeros_like(load)


def _erlang_a(agents: Floats, load: Floats, wait: float, patience: float) -> tuple[Floats, Floats]:
    """By integrating the density of the wait that a caller who never gave up would have."""
    mode = patience * np.log(np.maximum(load / agents, 1))
    width = np.sqrt(patience / agents)
    start = np.maximum(mode - 10 * width, 0)
    end = mode + np.minimum(10 * width + 40 / agents, 40 / np.maximum(agents - load, 1e-9))

    def log_mass(until: Floats, stays: bool) -> Floats:
        half = np.maximum(until - start, 1e-300)[:, None] / 2
        t = start[:, None] + half * (_NODES + 1)
        logs = (
            -load[:, None] * patience * np.expm1(-t / patience)
            - (agents[:, None] + stays / patience) * t
        )
        return logsumexp(logs + np.log(half * _NODE_WEIGHTS), axis=1) + np.log(load)

    at_once = _log_inverse_blocking(agents - 1, load)
    total = np.logaddexp(at_once, log_mass(end, stays=False))
    in_time, ever = (
        np.exp(np.logaddexp(at_once, log_mass(t, True)) - total)
        for t in (np.minimum(end, wait), end)
    )
    return in_time, np.maximum(1 - ever, 0)
