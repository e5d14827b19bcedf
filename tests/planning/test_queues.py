import heapq

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyworkforce.queuing import ErlangC
from scipy.stats import gamma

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


def birth_and_death(agents, load, patience):
    """The share who give up, from the chain's own balance equations. Time is in handle times."""
    present = np.arange(1, 4000)
    queued = np.maximum(present - agents, 0)
    logs = np.append(0, np.cumsum(np.log(load / (present - queued + queued / patience))))
    chances = np.exp(logs - logs.max())
    return chances[1:] @ queued / patience / chances.sum() / load


@given(st.integers(1, 300), st.floats(0.05, 1.5), st.floats(0.02, 5))
def test_erlang_a_gives_up_as_its_markov_chain_does(agents, strain, patience):
    load = agents * strain
    ours = ru.staff(load * 10, 30, 180, patience_seconds=180 * patience, agents=agents)
    assert ours.abandoned == pytest.approx(birth_and_death(agents, load, patience), abs=1e-7)


@given(
    st.floats(0.01, 20_000),
    st.floats(0.05, 0.99),
    st.sampled_from([None, 20, 400]),
    st.sampled_from([0, 0.05, 0.4]),
    st.sampled_from([1, 0.85]),
)
def test_the_agents_are_the_fewest_and_the_fraction_lies_below(calls, target, patience, cv, cap):
    queue = {"patience_seconds": patience, "rate_cv": cv}
    plan = ru.staff(calls, 30, 180, target, max_occupancy=cap, **queue)
    fewer = ru.staff(calls, 30, 180, agents=plan.agents - 1, **queue)
    assert plan.service_level >= target and plan.occupancy <= cap + 1e-9
    assert fewer.service_level < target or fewer.occupancy > cap
    assert plan.agents - 1 <= plan.fractional_agents <= plan.agents
    if plan.set_by == "target" and cap == 1:
        exact = ru.staff(calls, 30, 180, agents=plan.fractional_agents, **queue)
        assert exact.service_level == pytest.approx(target)


@pytest.mark.parametrize("patience", [None, 300])
@pytest.mark.parametrize(("calls", "cv"), [(4, 0.4), (60, 0.15), (3000, 0.08)])
def test_an_uncertain_rate_promises_the_mean_over_calls(calls, cv, patience):
    plan = ru.staff(calls, 30, 200, patience_seconds=patience, rate_cv=cv)
    rates = gamma.ppf((np.arange(4000) + 0.5) / 4000, cv**-2, scale=calls * cv**2)
    each = ru.staff(rates, 30, 200, patience_seconds=patience, agents=plan.agents)
    expected = np.average(each.service_level, weights=rates)
    assert plan.service_level == pytest.approx(expected, abs=0.006)


def test_a_daily_target_is_met_at_nearly_the_least_cost():
    calls = np.array([[6, 30, 90, 45], [2, 15, 20, 70]])
    queue = {"minutes": 30, "handle_seconds": 200, "patience_seconds": 300}
    day, each = (ru.staff(calls, **queue, target_over=span) for span in ("day", "interval"))
    assert (np.average(day.service_level, axis=1, weights=calls) >= 0.8).all()
    assert day.service_level.min() >= 0.4 and day.agents.sum() < each.agents.sum()
    for row, ours in zip(calls, day.agents, strict=True):
        counts = np.arange(1, 17)
        levels = ru.staff(row[:, None], **queue, agents=counts).service_level
        in_time = np.where(levels >= 0.4, levels * row[:, None], -np.inf)
        meets = sum(np.ix_(*in_time)) >= 0.8 * row.sum()
        assert ours.sum() == sum(np.ix_(*[counts] * 4))[meets].min()


def test_it_says_what_set_each_number_and_rounds_once():
    plan = ru.staff(
        [0, 0, 0.2, 3000], 30, 240, shrinkage=0.3, max_occupancy=0.9, min_agents=[0, 2, 1, 1]
    )
    assert plan.set_by.tolist() == ["no calls", "minimum", "target", "occupancy"]
    assert plan.agents.tolist() == [0, 2, 1, 445]
    assert plan.fractional_scheduled[2] == pytest.approx(1 / 0.7)


def test_calls_with_no_agent_are_not_served():
    plan = ru.staff([0.3, 5], 30, 180, agents=0)
    assert plan.service_level.tolist() == [0, 0] and plan.abandoned.tolist() == [1, 1]


def test_each_interval_may_have_its_own_length_and_handle_time():
    together = ru.staff([100, 100], [30, 5], [150, 240])
    assert together.agents.tolist() == [ru.staff(100, 30, 150).agents, ru.staff(100, 5, 240).agents]
    with pytest.raises(ru.InputError, match="handle_seconds has the shape"):
        ru.staff([100, 100], 30, [150, 240, 200])
