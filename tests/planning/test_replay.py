import math

import ciw
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rootunroot as ru
from rootunroot.planning.replay.engine import offered_waits
from rootunroot.planning.replay.replay import replay

START = pd.Timestamp("2026-03-02")


def log(seconds, handle, **columns):
    stamps = START + pd.to_timedelta(np.round(seconds, 3), "s")
    frame = pd.DataFrame({"start": stamps, "handle seconds": np.round(handle, 3), **columns})
    return ru.read_arrivals(frame, handle="handle seconds", duration_unit="s")


@pytest.fixture(scope="module")
def steady():
    """100 calls a half hour at 180 s each, round the clock."""
    random = np.random.default_rng(1)
    return log(np.cumsum(random.exponential(18, 150_000)), random.exponential(180, 150_000))


@pytest.mark.parametrize(("agents", "patience"), [(14, math.inf), (11, 120), (8, 400)])
def test_steady_calls_get_what_erlang_says(steady, agents, patience):
    totals = replay(steady, agents, patience_seconds=patience).totals
    erlang = ru.staff(100, 30, 180, patience_seconds=patience, agents=agents)
    assert totals["offered"] == 150_000
    assert totals["service_level"] == pytest.approx(erlang.service_level, abs=0.015)
    assert totals["abandon_rate"] == pytest.approx(erlang.abandoned, abs=0.007)


def test_each_call_fares_as_it_does_in_ciw(rng):
    gaps, handle, patience = rng.exponential([[20], [180], [90]], (3, 1500))

    class Own(ciw.dists.Distribution):
        def __init__(self, values):
            self.values = values

        def sample(self, t=None, ind=None):
            return float(self.values[ind.id_number - 1])

    simulation = ciw.Simulation(
        ciw.create_network(
            arrival_distributions=[ciw.dists.Sequential([*gaps, math.inf])],
            service_distributions=[Own(handle)],
            reneging_time_distributions=[Own(patience)],
            number_of_servers=[9],
        )
    )
    simulation.simulate_until_max_time(1e6)
    records = sorted(simulation.get_all_records(), key=lambda record: record.id_number)
    waits = offered_waits(gaps.cumsum(), handle, patience, np.array([0.0]), np.array([9]))
    assert [r.record_type == "service" for r in records] == list(waits <= patience)
    assert [r.waiting_time for r in records] == pytest.approx(np.minimum(waits, patience))


@given(st.integers(0, 10**6))
def test_changing_agents_match_a_clock_that_ticks(seed):
    random = np.random.default_rng(seed)
    arrivals = np.sort(random.integers(0, 200, 40))
    handle, patience = random.integers(1, 15, 40), random.integers(0, 40, 40)
    # With changes 20 apart, no call outlasts an interval, so leavers are gone before others come.
    agents = np.append(random.integers(0, 4, 10), 0)
    expected, ends, queue = np.full(40, np.nan), [], []
    for now in range(200):
        queue = [c for c in queue if now - arrivals[c] <= patience[c]]
        queue += list(np.flatnonzero(arrivals == now))
        on_duty = agents[now // 20]
        ends = sorted(end for end in ends if end > now)
        ends = ends[max(len(ends) - on_duty, 0) :]
        while queue and len(ends) < on_duty:
            call = queue.pop(0)
            expected[call] = now - arrivals[call]
            ends.append(now + handle[call])
    waits = offered_waits(
        1.0 * arrivals, 1.0 * handle, 1.0 * patience, 20.0 * np.arange(11), agents
    )
    np.testing.assert_array_equal(np.where(waits <= patience, waits, np.nan), expected)


def test_every_call_on_the_rosters_dates_counts_even_with_no_agent():
    hours = np.array([8.9, 9.2, 9.21, 11.5, 24 + 9.2])
    calls = log(3600 * hours + 0.5, np.full(5, 100.0))
    roster = pd.DataFrame([[1, 1]], [START], ["09:00", "10:00"])
    totals = replay(calls, roster).totals
    assert totals[["offered", "answered", "abandoned"]].tolist() == [4, 3, 1]
    assert totals["service_level"] == 0.25
    assert totals["wait_seconds"] == pytest.approx((359.5 + 0 + 64) / 3, abs=0.5)


def test_a_nights_roster_takes_the_calls_after_its_midnight():
    calls = log(3600 * np.array([0.5, 23.5, 24.5]) + 0.5, np.full(3, 60.0))
    totals = replay(calls, pd.DataFrame([[1, 1]], [START], ["23:00", "00:00"])).totals
    assert (totals["offered"], totals["service_level"]) == (2, 1)


def test_an_interval_report_is_replayed_with_a_given_handle_time(rng):
    stamps = pd.date_range(START, periods=48 * 20, freq="30min")
    calls = ru.read_arrivals(pd.DataFrame({"time": stamps, "calls": rng.poisson(100, len(stamps))}))
    totals = replay(calls, 14, handle_seconds=180).totals
    assert totals["offered"] == calls.receipt.arrivals
    assert totals["service_level"] == pytest.approx(0.888, abs=0.02)
    with pytest.raises(ru.InputError, match="handle_seconds"):
        replay(calls, 14)


@pytest.mark.parametrize(
    "agents", [2.5, -1, "ten", np.ones((2, 48)), pd.DataFrame([[1, 1]], ["2031-01-01"], [9, 10])]
)
def test_agents_that_cannot_be_used_are_refused(steady, agents):
    with pytest.raises(ru.InputError) as error:
        replay(steady, agents)
    assert error.value.field == "agents"
