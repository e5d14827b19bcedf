"""The covering problem: the cheapest whole numbers of tours with enough people at every moment.

It is Dantzig's (1954): minimise cost . x, where A x >= need and x is whole. Days that share no
shift are separate problems.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, OptimizeResult, milp
from scipy.sparse.csgraph import connected_components

from rootunroot.core.arrays import Floats, Ints, Mask
from rootunroot.errors import InputError
from rootunroot.planning.timetable import Timetable

from .tours import Tours

_WHOLE = 1e-6  # The solver's own tolerance for a whole number.
_INFEASIBLE = 2  # The status that `milp` gives.
# The solver can run minutes past its time limit on more tours than this, in one problem.
_MOST_TOURS_AT_ONCE = 2500
_LEAST_SECONDS = 2  # Enough to find some roster for a day, on a busy machine.
_DAYS_A_BLOCK = 4  # Are rounded at once. With many more, the solver stalls.
_GAP_A_DAY = 0.002  # Proving more is wasted, since the next day's fractions will be rounded.


class Effort(NamedTuple):
    """About how long to search, and the share over the bound that will do for a run of days."""

    seconds: float
    tolerance: float


class Cover(NamedTuple):
    """People on each tour, and a cost that no cover can be under."""

    people: Ints
    least_cost: float


@dataclass(frozen=True, eq=False)
class Pieces:
    """The table's intervals, cut wherever a tour starts, stops or rests.

    Attributes:
        starts: In minutes from 1970.
        interval: The interval that each piece lies in.
        on_duty: A row a piece and a column a tour, with 1 where that tour is at work.
    """

    starts: Ints
    interval: Ints
    on_duty: sparse.csr_array

    @classmethod
    def of(cls, need: Timetable, tours: Tours) -> "Pieces":
        """The pieces that `tours` cut `need` into."""
        begins = np.concatenate([tours.start, tours.break_end])
        ends = np.concatenate([tours.break_start, tours.end])
        cuts = np.unique(np.concatenate([need.starts, begins, ends]))
        interval = need.interval_at(cuts)
        starts = cuts[interval >= 0]
        first = np.searchsorted(starts, begins)
        lengths = np.searchsorted(starts, ends) - first
        rows = np.arange(lengths.sum()) + np.repeat(first - lengths.cumsum() + lengths, lengths)
        columns = np.repeat(np.tile(np.arange(len(tours.start)), 2), lengths)
        shape = (len(starts), len(tours.start))
        on_duty = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)
        return cls(starts, interval[interval >= 0], on_duty)


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise `costs` @ x where `rules` @ x >= `least`. `days` holds each tour's day."""

    costs: Ints
    rules: sparse.csc_array
    least: Floats
    days: Ints

    def part(self, tours: Ints, others: Floats) -> "Problem":
        """The problem of choosing `tours` alone, with the rest as they are in `others`."""
        own = self.rules[:, tours]
        rows = np.unique(own.indices)
        left = self.least - self.rules @ others + own @ others[tours]
        return Problem(self.costs[tours], own[rows], left[rows], self.days[tours])

    def solve(self, is_whole: Mask | bool, **options: float) -> OptimizeResult:
        """SciPy's result, with whole numbers of the tours `is_whole`."""
        constraints = LinearConstraint(self.rules, self.least)
        return milp(self.costs, integrality=is_whole, constraints=constraints, options=options)


def cheapest_cover(problem: Problem, effort: Effort) -> Cover | None:
    """The cheapest whole solution that is found with this effort; None if there is none.

    Fractions are tried first: without breaks or caps the best fractions are already whole
    (Veinott and Wagner, 1962). Only the parts where they are not go on to a search.
    """
    relaxed = problem.solve(False, presolve=False)
    if relaxed.status == _INFEASIBLE:
        return None
    people = relaxed.x
    least_cost = float(relaxed.fun)
    parts = _parts(problem.rules)
    unsolved = np.unique(parts[np.abs(people - people.round()) > _WHOLE])
    rounded = _rounded(problem, people, effort.seconds) if len(unsolved) else None
    for label in unsolved:
        tours = np.flatnonzero(parts == label)
        share = effort._replace(seconds=effort.seconds / len(unsolved))
        start = None if rounded is None else rounded[tours]
        found = _search(problem.part(tours, people), people[tours], start, share)
        if found is None:
            return None
        least_cost += found.least_cost - problem.costs[tours] @ people[tours]
        people[tours] = found.people
    return Cover(people.round().astype(np.int64), least_cost)


def _parts(rules: sparse.csc_array) -> Ints:
    """A label for each tour, equal for those that bear on each other."""
    graph = sparse.block_array([[None, rules], [rules.T, None]])
    return connected_components(graph, directed=False)[1][rules.shape[0] :]


def _search(problem: Problem, fractions: Floats, best: Ints | None, effort: Effort) -> Cover | None:
    """Whole numbers for one day, or for a run of days that night shifts join.

    `best` is the fractions, rounded. Slower ways follow until one reaches the fractions' bound.
    """
    least_cost = math.ceil(problem.costs @ fractions - _WHOLE)
    is_run = bool(np.ptp(problem.days))
    enough = least_cost * (1 + effort.tolerance) if is_run else least_cost
    if is_run and (best is None or problem.costs @ best > enough):
        people = _day_by_day(problem, fractions, effort.seconds)
        if people is not None and (best is None or problem.costs @ (people - best) < 0):
            best = people
    is_too_large = is_run and len(fractions) > _MOST_TOURS_AT_ONCE
    if best is not None and (problem.costs @ best <= enough or is_too_large):
        return Cover(best, least_cost)
    found = problem.solve(True, mip_rel_gap=0, time_limit=max(effort.seconds, _LEAST_SECONDS))
    if found.x is not None:
        least_cost = max(least_cost, math.ceil(found.mip_dual_bound - _WHOLE))
        if best is None or found.fun < problem.costs @ best:
            best = found.x.round().astype(np.int64)
    if best is not None:
        return Cover(best, least_cost)
    if found.status == _INFEASIBLE:
        return None
    raise InputError(
        "No roster was found in the time allowed. Offer fewer shifts or starts, or use longer "
        "intervals.",
        "search_seconds",
    )


def _rounded(problem: Problem, fractions: Floats, seconds: float) -> Ints | None:
    """Keep the fractions' whole parts, and add the cheapest of the same tours that it takes."""
    people = np.where(fractions > _WHOLE, fractions, 0)
    blocks = (problem.days - problem.days.min()) // _DAYS_A_BLOCK
    for block in np.unique(blocks[people > 0]):
        tours = np.flatnonzero((blocks == block) & (people > 0))
        people[tours] = np.floor(people[tours] + _WHOLE)
        rest = problem.part(tours, people)
        rest = replace(rest, least=rest.least - rest.rules @ people[tours])
        found = rest.solve(True, time_limit=max(seconds / (blocks.max() + 1), _LEAST_SECONDS))
        if found.x is None:
            return None
        people[tours] += found.x.round()
    return people.astype(np.int64)


def _day_by_day(problem: Problem, fractions: Floats, seconds: float) -> Ints | None:
    """Relax and fix: make each day whole in turn, while the next may still move in fractions."""
    people = fractions.copy()
    days = np.unique(problem.days)
    limit = max(seconds / len(days), _LEAST_SECONDS)
    for day in days:
        tours = np.flatnonzero((problem.days == day) | (problem.days == day + 1))
        is_today = problem.days[tours] == day
        found = problem.part(tours, people).solve(
            is_today, mip_rel_gap=_GAP_A_DAY, node_limit=1, time_limit=limit
        )
        if found.x is None:
            return None
        people[tours] = np.where(is_today, found.x.round(), found.x)
    return people.astype(np.int64)
