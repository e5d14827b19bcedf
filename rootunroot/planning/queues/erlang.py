"""Agents for a service target, and the service that given agents would give."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rootunroot.core.arrays import Floats, Ints, as_floats
from rootunroot.errors import InputError, check_choice, is_number

from .demand import Demand
from .search import LEAST_PART_OF_TARGET, added_until_target, for_occupancy, for_service
from .settings import LEAST_OCCUPANCY_CAP, MOST_AGENTS, TARGET_SPANS

_MOST_RATE_CV = 10  # Beyond this a forecast says nothing, and the search would not end.
_LONGEST_TIME = 1e12  # In handle times. Beyond it, or below its inverse, no result changes.
_ROUNDING_TOLERANCE = 1e-9  # Keeps 21 / 0.7 from being rounded up to 31.


@dataclass(frozen=True, eq=False, repr=False)
class Staffing:
    """Numbers for one interval, or arrays with one value for each.

    Attributes:
        agents: Whole agents on the phones; or those that were given.
        scheduled: Whole people to roster, so that `agents` are left after shrinkage.
        service_level: The share of all calls that are answered within the time.
        occupancy: The share of their time that the agents spend on calls.
        abandoned: The share of all calls that give up, or that find no agent at all.
        fractional_agents: The point between `agents` and one fewer at which the rules are just
            met. Under a target for the day it is `agents`.
        fractional_scheduled: `agents` with shrinkage, not rounded again. Add these up for hours.
        set_by: What set `agents`: "target", "occupancy", "minimum", "no calls" or "given".
    """

    agents: np.ndarray | int
    scheduled: np.ndarray | int
    service_level: Floats | float
    occupancy: Floats | float
    abandoned: Floats | float
    fractional_agents: Floats | float
    fractional_scheduled: Floats | float
    set_by: np.ndarray | str

    def __repr__(self) -> str:
        size = np.size(self.agents)
        if not size:
            return "Staffing for no intervals"
        people = f"{round(np.max(self.agents), 2):,} agents, {np.max(self.scheduled):,} scheduled"
        level = f"{np.min(self.service_level):.1%}"
        if size == 1:
            return f"Staffing for 1 interval: {people}; service level {level}"
        return f"Staffing for {size:,} intervals: up to {people}; service level at least {level}"


def staff(
    calls: ArrayLike,
    minutes: ArrayLike,
    handle_seconds: ArrayLike,
    target: float = 0.8,
    within_seconds: float = 20,
    shrinkage: float = 0.0,
    patience_seconds: ArrayLike | None = None,
    *,
    max_occupancy: float = 1.0,
    agents: ArrayLike | None = None,
    rate_cv: ArrayLike = 0.0,
    target_over: str = "interval",
    min_agents: ArrayLike = 0,
) -> Staffing:
    """The fewest agents who answer `target` of `calls` in `minutes` within `within_seconds`.

    Each interval is taken to be a queue in steady state. Arrays broadcast against each other.

    Args:
        calls: The calls expected in each interval.
        minutes: The interval's length.
        handle_seconds: The mean time that a call takes an agent, with wrap-up.
        target: The share of calls to answer in time. Those who give up count against it.
        within_seconds: The longest wait that counts as in time.
        shrinkage: The share of rostered time that is not spent on the phones.
        patience_seconds: How long callers wait on average before they hang up (Erlang A). With
            None or infinity they wait for ever (Erlang C).
        max_occupancy: The most of their time that agents may spend on calls.
        agents: If given, nothing is searched for: the result is what these agents give.
        rate_cv: How unsure the forecast is: the standard deviation of the true rate over its mean,
            apart from Poisson noise. The service is then the one to expect over all those rates.
        target_over: "interval" meets the target in each. "day" meets it over the last axis, which
            is cheaper, and lets no interval fall below half of it.
        min_agents: The fewest to have on the phones, whatever the calls.

    Raises:
        InputError: If a value is out of its range, or the arrays do not fit together.

    >>> import rootunroot as ru
    >>> plan = ru.staff(100, minutes=30, handle_seconds=180, shrinkage=0.3)
    >>> plan.agents, plan.scheduled, round(plan.service_level, 5)
    (14, 20, 0.88835)
    >>> round(ru.staff(100, 30, 180, agents=12).service_level, 2)
    0.64
    """
    _check_rules(target, within_seconds, shrinkage, max_occupancy)
    check_choice("target_over", target_over, TARGET_SPANS)
    is_patient = patience_seconds is None or (
        isinstance(patience_seconds, float) and patience_seconds == math.inf
    )
    given = {
        "calls": _amounts("calls", calls),
        "minutes": _lengths("minutes", minutes),
        "handle_seconds": _lengths("handle_seconds", handle_seconds),
        "rate_cv": _amounts("rate_cv", rate_cv, _MOST_RATE_CV),
        "min_agents": np.ceil(_amounts("min_agents", min_agents, MOST_AGENTS)),
    }
    if patience_seconds is not None and not is_patient:
        given["patience_seconds"] = _lengths("patience_seconds", patience_seconds)
    if agents is not None:
        given["agents"] = _amounts("agents", agents, MOST_AGENTS)
    shape = _common_shape(given)
    flat = {name: np.broadcast_to(values, shape).ravel() for name, values in given.items()}

    handle = flat["handle_seconds"]
    with np.errstate(over="ignore", invalid="ignore"):
        load = flat["calls"] * handle / (60 * flat["minutes"])
    if not (load <= MOST_AGENTS).all():
        raise InputError("That is more work than 100 million agents could do. Check the units.")
    patience = None if is_patient else _in_handle_times(flat["patience_seconds"], handle)
    demand = Demand(load, flat["rate_cv"], _in_handle_times(within_seconds, handle), patience)

    if agents is not None:
        choice = _Choice(flat["agents"].copy(), flat["agents"].copy(), np.full(len(load), "given"))
    else:
        choice = _in_each_interval(demand, target, max_occupancy, flat["min_agents"])
        if target_over == "day" and len(load):
            floor = _in_each_interval(
                demand, LEAST_PART_OF_TARGET * target, max_occupancy, flat["min_agents"]
            )
            by_day = (-1, shape[-1] if shape else 1)
            lengths = flat["minutes"].reshape(by_day)
            volumes = flat["calls"].reshape(by_day)
            choice = _over_each_day(demand, target, floor, choice, volumes, lengths)
    return _result(demand, choice, shrinkage, shape)


@dataclass(frozen=True, eq=False)
class _Choice:
    agents: Floats
    fractional: Floats
    set_by: np.ndarray

    def raise_to(self, agents: Floats, fractional: Floats, where: Ints, reason: str) -> None:
        self.set_by[where[agents > self.agents[where]]] = reason
        self.agents[where] = np.maximum(self.agents[where], agents)
        self.fractional[where] = np.maximum(self.fractional[where], fractional)


def _in_each_interval(demand: Demand, target: float, cap: float, least: Floats) -> _Choice:
    size = len(demand.load)
    choice = _Choice(np.zeros(size), np.zeros(size), np.full(size, "no calls", dtype="U9"))
    busy = np.flatnonzero(demand.load > 0)
    need = for_service(demand, target, busy)
    choice.raise_to(need.agents, need.fractional, busy, "target")
    if cap < 1:
        strained = np.flatnonzero(demand.load > cap * choice.fractional)
        need = for_occupancy(demand, cap, strained)
        choice.raise_to(need.agents, need.fractional, strained, "occupancy")
    choice.raise_to(least, least, np.arange(size), "minimum")
    return choice


def _over_each_day(
    demand: Demand, target: float, floor: _Choice, each: _Choice, calls: Floats, minutes: Floats
) -> _Choice:
    added = added_until_target(demand, floor.agents.reshape(calls.shape), calls, minutes, target)
    # Adding agents one by one can end a step dearer than the target in each interval does.
    in_each = each.agents.reshape(calls.shape)
    is_dearer = ((added - in_each) * minutes).sum(axis=1, keepdims=True) > 0
    agents = np.where(is_dearer, in_each, added).ravel()
    return _Choice(agents, agents.copy(), np.where(agents > floor.agents, "target", floor.set_by))


def _result(demand: Demand, choice: _Choice, shrinkage: float, shape: tuple[int, ...]) -> Staffing:
    served = demand.served_by_any(choice.agents)
    has_calls = demand.load > 0
    scheduled = choice.agents / (1 - shrinkage)
    is_whole = (choice.agents % 1 == 0).all()

    def shaped(values: np.ndarray) -> Any:
        return values.reshape(shape) if shape else values.item()

    return Staffing(
        agents=shaped(choice.agents.astype(int) if is_whole else choice.agents),
        scheduled=shaped(np.ceil(scheduled - _ROUNDING_TOLERANCE).astype(int)),
        service_level=shaped(np.where(has_calls, served.service_level, 1)),
        occupancy=shaped(served.occupancy),
        abandoned=shaped(np.where(has_calls, served.abandoned, 0)),
        fractional_agents=shaped(choice.fractional),
        fractional_scheduled=shaped(scheduled),
        set_by=shaped(choice.set_by),
    )


def _in_handle_times(seconds: Floats | float, handle: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.clip(seconds / handle, 1 / _LONGEST_TIME, _LONGEST_TIME)


def _check_rules(target: float, within: float, shrinkage: float, cap: float) -> None:
    if not (is_number(target) and 0 < target < 1):
        raise InputError("target must lie between 0 and 1, such as 0.8.", "target")
    if not (is_number(within) and within >= 0):
        raise InputError("within_seconds must be a number, 0 or more.", "within_seconds")
    if not (is_number(shrinkage) and 0 <= shrinkage < 1):
        raise InputError("shrinkage must be at least 0 and below 1, such as 0.3.", "shrinkage")
    if not (is_number(cap) and LEAST_OCCUPANCY_CAP <= cap <= 1):
        raise InputError(f"max_occupancy must be from {LEAST_OCCUPANCY_CAP} to 1.", "max_occupancy")


def _amounts(name: str, values: ArrayLike, most: float = math.inf) -> Floats:
    array = as_floats(name, values)
    if not (np.isfinite(array) & (array >= 0)).all():
        raise InputError(f"{name} must be finite and not negative.", name)
    if (array > most).any():
        raise InputError(f"{name} must be at most {most:,.0f}.", name)
    return array


def _lengths(name: str, values: ArrayLike) -> Floats:
    array = as_floats(name, values)
    if isinstance(values, bool) or not (np.isfinite(array) & (array > 0)).all():
        raise InputError(f"{name} must be above 0.", name)
    return array


def _common_shape(arrays: dict[str, Floats]) -> tuple[int, ...]:
    shape: tuple[int, ...] = ()
    for name, values in arrays.items():
        try:
            shape = np.broadcast_shapes(shape, values.shape)
        except ValueError:
            raise InputError(
                f"{name} has the shape {values.shape}, which does not fit {shape}. Give one "
                "number, or one for each interval.",
                name,
            ) from None
    return shape
