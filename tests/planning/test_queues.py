import heapq

import numpy as np
import pytest
from pyworkforce.queuing import ErlangC

import rootunroot as ru


@pytest.mark.parametrize("calls", [3, 47.5, 100, 900, 5000])
@pytest.mark.parametrize(("target", "occupancy"), [(0.8, 1), (0.95, 1), (0.7, 0.85)])
def test_erlang_c_matches_pyworkforce(calls, target, occupancy):
    ours = ru.staff(calls, 30, 180, target, 20, max_occupancy=occupancy)
    peer = ErlangC(transactions=calls, aht=3, asa=20 / 60, interval=30).required_positions(
        target, occupancy
    )
    assert ours.agents == peer["raw_positions"]
    assert ours.service_level == pytest.approx(peer["service_level"])


def test_shrinkage_divides_and_rounds_with_a_tolerance():
    plan = ru.staff(np.arange(300), 30, 180, shrinkage=0.3)
    scheduled = dict(zip(plan.agents, plan.scheduled, strict=True))
    assert (scheduled[0], scheduled[14], scheduled[21]) == (0, 20, 30)


@pytest.mark.parametrize(
    ("calls", "patience", "target"), [(100, 120, 0.8), (400, 30, 0.6), (8, 600, 0.9)]
)
def test_erlang_a_matches_a_simulated_queue(rng, calls, patience, target):
    plan, n = ru.staff(calls, 30, 180, target, patience_seconds=patience), 150_000
    free, in_time, lost = [0.0] * plan.agents, 0, 0
    arrivals = np.cumsum(rng.exponential(1800 / calls, n))
    for now, limit, talk in zip(
        arrivals, rng.exponential(patience, n), rng.exponential(180, n), strict=True
    ):
        wait = max(free[0] - now, 0)
        lost += wait > limit
        if wait <= limit:
            in_time += wait <= 20
            heapq.heapreplace(free, now + wait + talk)
    assert plan.service_level == pytest.approx(in_time / n, abs=0.012)
    assert plan.abandoned == pytest.approx(lost / n, abs=0.006)


@pytest.mark.parametrize("patience", [None, 1, 90, 1e7])
def test_stable_from_no_calls_to_a_hundred_thousand(patience):
    calls = np.array([0, 1e-9, 0.3, 1, 50, 3000, 100_000])
    plan = ru.staff(calls, 15, 600, patience_seconds=patience)
    assert plan.agents[:2].tolist() == [0, 1]
    assert (np.diff(plan.agents) >= 0).all()
    assert ((plan.service_level >= 0.8) & (plan.service_level <= 1 + 1e-9)).all()
    assert 0.79 <= plan.agents[-1] / (100_000 * 600 / 900) < 1.01


def test_endless_patience_is_erlang_c():
    assert ru.staff(100, 30, 180, patience_seconds=1e9).service_level == pytest.approx(
        0.88835, abs=1e-4
    )


@pytest.mark.parametrize(
    "bad",
    [
        {"calls": -1},
        {"calls": np.nan},
        {"target": 80},
        {"shrinkage": 1},
        {"handle_seconds": 0},
        {"patience_seconds": -3},
    ],
)
def test_bad_input_names_its_cause(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        ru.staff(**{"calls": 10, "minutes": 30, "handle_seconds": 180, **bad})
