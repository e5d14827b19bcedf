"""Rows that are not arrivals of their own, and ordinary rows that must be left alone."""

import numpy as np
import pandas as pd
import pytest

import rootunroot as ru
from rootunroot.arrivals import sql
from rootunroot.arrivals.guessing import excerpt
from tests.exports.reading import MONDAY, offered_totals, times, total

N = 400


def after(stamps, seconds):
    return stamps + pd.to_timedelta(seconds, unit="s")


@pytest.fixture
def calls(rng):
    return pd.DataFrame({"at": times(rng, N), "call id": [f"c{i}" for i in range(N)]})


def with_steps(calls, rng, gap, steps=("new", "seen", "done")):
    lags = rng.uniform(gap / 2, gap, len(calls)).astype(int)
    rows = [calls.assign(step=s, at=after(calls["at"], k * lags)) for k, s in enumerate(steps)]
    return pd.concat(rows).sort_values("at")


@pytest.mark.parametrize("stand_in", ["0", "MANAGER", "", "999999"])
def test_a_long_call_and_a_stand_in_do_not_stop_the_merge(calls, stand_in):
    calls.loc[5::10, "call id"] = stand_in
    legs = calls[::2].assign(at=after(calls["at"][::2], np.append(9000, np.full(N // 2 - 1, 40))))
    assert total(pd.concat([calls, legs])) == N
    assert total(pd.concat([calls, legs]), id="call id") == N


def test_na_may_be_a_real_id(calls, rng):
    calls.loc[7, "call id"] = "NA"
    assert total(with_steps(calls, rng, 90_000)) == N


def test_another_time_column_keeps_the_merge(calls, rng):
    units = pd.concat([calls] * 3).rename(columns={"call id": "x"})
    units["free"] = after(units["at"], rng.integers(600, 400_000, 3 * N))
    assert total(units, time="free") == N


def test_numbers_that_restart_each_day(calls, rng):
    calls["call id"] = calls.groupby(calls["at"].dt.date).cumcount() + 1
    assert total(calls) == N
    assert total(with_steps(calls, rng, 300)) == N


def test_a_case_with_tasks_that_start_and_end(calls, rng):
    tasks = with_steps(calls, rng, 90_000).assign(
        task=[f"t{i}" for i in range(3 * N)], state="start"
    )
    ends = tasks.assign(state="complete", at=after(tasks["at"], rng.integers(9, 900, 3 * N)))
    assert total(pd.concat([tasks, ends])) == N


def test_cases_that_began_before_the_export_are_asked_about(calls, rng):
    events = with_steps(calls, rng, 150_000)
    events = events[events["at"] > MONDAY + pd.Timedelta(days=3)]
    opened = (events.step == "new").sum()
    assert offered_totals(events) == [events["call id"].nunique(), opened, len(events)]


def test_a_patients_steps_are_asked_about(calls, rng):
    events = with_steps(calls, rng, 9000).rename(columns={"call id": "patient"})
    assert offered_totals(events) == [N, N, 3 * N]


def test_events_that_are_part_of_no_call(calls, rng):
    pauses = pd.DataFrame({"at": times(rng, 90), "call id": "NONE", "step": "pause"})
    events = pd.concat([with_steps(calls, rng, 60), pauses])
    assert offered_totals(events) == [N, N + 90]
    assert total(events, where={"STEP": "done"}) == N
    with_a_few = events[:-80]
    assert (total(with_a_few), total(with_a_few, all_rows=True)) == (N, N + 10)


@pytest.mark.parametrize("unit", ["s", "min", "h", "D"])
def test_columns_that_repeat_in_an_ordinary_log(rng, unit):
    n = 3000
    at = times(rng, n, unit=unit)
    customers = rng.integers(0, n // 2, n)
    log = {
        "at": at,
        "customer": customers,
        "visit": np.where(pd.Series(customers).duplicated(), "returning", "new"),
        "hour id": at.strftime("H%m%d%H"),
        "shift ref": at.strftime("S%m%d%p"),
        "unit id": rng.integers(0, 300, n),
        "price": (100 + np.arange(n) // 70 + rng.integers(0, 2, n)),
        "address": [f"{i} Main St" for i in rng.zipf(1.3, n)],
        "week": at.strftime("week %W"),
        "inside": rng.choice(["I", "O"], n),
        "queue": rng.choice(["Inbound sales", "Outbound sales"], n),
    }
    assert total(pd.DataFrame(log)) == n


def test_several_calls_about_one_ticket_are_several_calls(calls, rng):
    calls["ticket id"] = np.arange(N) - 25 * (rng.random(N) < 0.3)
    assert total(calls) == N


@pytest.mark.parametrize(
    ("column", "labels"),
    [
        ("Type", ["Incoming", "Missed", "Outgoing"]),
        ("Richtung", ["eingehend", "eingehend (Gruppe)", "intern"]),
        ("Direzione", ["In entrata", "Persa", "In uscita"]),
        ("Direction", ["Inbound", "inbound", "Dialer"]),
        ("Dir", ["I", "i ", "O"]),
    ],
)
def test_outgoing_calls_are_asked_about(calls, column, labels):
    calls[column] = np.resize([*labels, labels[0]], N)
    likeliest, *_, everything = offered_totals(calls)
    assert (likeliest, everything) == (3 * N // 4, N)


def test_a_few_outgoing_calls_are_a_note(calls):
    calls["direction"] = ["out"] * 4 + ["in"] * (N - 4)
    assert 'By "direction", 4 are not incoming' in repr(ru.read_arrivals(calls))


def test_a_pile_at_midnight_in_a_log_to_the_minute_is_asked_about(rng):
    at = times(rng, 1000, hours=(0, 24), unit="min")
    at = at[at.time != MONDAY.time()]
    log = pd.DataFrame({"at": at.append(at[::10].normalize())})
    assert offered_totals(log) == [len(log), len(at)]


@pytest.mark.parametrize("spell", ["{unix}.7", "PBX-{unix}123", "INC{at:%Y%m%d}-5"])
@pytest.mark.parametrize("date", ["%d/%m/%Y", "%m/%d/%Y"])
def test_a_date_within_an_id_settles_the_order(rng, spell, date):
    stamps = times(rng, 60, days=5)
    ids = [spell.format(unix=at.value // 10**9 + 18_000, at=at) for at in stamps]
    log = pd.DataFrame({"at": stamps.strftime(f"{date} %H:%M:%S"), "x": ids})
    assert ru.read_arrivals(log, id="none").receipt.last == stamps[-1].isoformat()


def test_legs_beyond_the_excerpt(calls, rng, monkeypatch):
    monkeypatch.setattr(excerpt, "_MOST_ROWS", 1000)
    many = pd.DataFrame({"at": times(rng, 6000), "call id": np.arange(6000).astype(str)})
    many.loc[5900:, "call id"] = "none given"
    rows = pd.concat([many[:5900], many[:5900]]).sample(frac=1, random_state=1)
    assert total(pd.concat([rows, many[5900:]])) == 6000


@pytest.mark.slow
def test_more_columns_take_no_more_passes_over_the_rows(rng, monkeypatch):
    queries, fetch = [], sql.fetch
    monkeypatch.setattr(sql, "fetch", lambda query: queries.append(query) or fetch(query))
    passes = []
    for width in (5, 200):
        numbers = {f"id {i}": rng.integers(0, 5000, 600) for i in range(width)}
        assert total(pd.DataFrame({"at": times(rng, 600), **numbers})) == 600
        passes.append(len(queries) - sum(passes))
    assert passes[0] == passes[1]


@pytest.mark.slow
@pytest.mark.parametrize("days", [1, 3, 7])
def test_a_few_days_of_a_reused_call_id(bank_months, days):
    for path in bank_months[::3]:
        month = pd.read_csv(path, sep="\t", dtype=str)
        part = month[month.date.isin(sorted(set(month.date))[13 : 13 + days])]
        assert total(part) == len(part)


def test_a_start_that_is_often_unknown_or_long_before_is_still_the_start(rng):
    closed = times(rng, N, days=3)
    opened = after(closed, -rng.integers(10**5, 10**7, N))
    opened = opened.where(np.arange(N) % 4 > 0, opened.normalize())
    tickets = pd.DataFrame({"Closed": closed, "Created": opened})
    assert ru.read_arrivals(tickets).receipt.time == ["Created"]


def test_a_date_and_a_number_for_the_clock_beat_the_last_update(rng):
    at = times(rng, N, unit="min")
    crashes = {"Date": at.date, "Time": at.strftime("%H%M"), "Updated": after(at, 10**6 + 7)}
    assert ru.read_arrivals(pd.DataFrame(crashes)).receipt.time == ["Date", "Time"]
