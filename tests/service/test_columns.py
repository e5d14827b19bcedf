"""Finding the wait, the handle time, their unit and the outcome, in invented exports."""

import pickle
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest

import rootunroot as ru

N = 600


class Truth:
    rng = np.random.default_rng(5)
    seconds = np.sort(rng.integers(0, 9, N) * 86_400 + rng.integers(8 * 3600, 18 * 3600, N))
    start = pd.Series(pd.Timestamp("2026-01-13") + pd.to_timedelta(seconds, unit="s"))
    answered = rng.random(N) < 0.85
    wait = np.ceil(rng.exponential(40, N))
    talk = np.where(answered, np.ceil(rng.gamma(3, 60, N)), 0)
    picked_up = (start + pd.to_timedelta(wait, unit="s")).where(answered)
    end = start + pd.to_timedelta(wait + talk, unit="s")
    totals: ClassVar = {
        "offered": N,
        "answered": answered.sum(),
        "abandoned": N - answered.sum(),
        "service_level": np.mean(answered & (wait <= 20)),
        "wait_seconds": wait[answered].mean(),
        "handle_seconds": talk[answered].mean(),
        "patience_seconds": wait.sum() / (N - answered.sum()),
    }


T = Truth


def said(yes, no):
    return np.where(T.answered, yes, no)


def written(seconds, pattern):
    whole = seconds.astype(int)
    return [pattern.format(m=s // 60, s=s % 60) for s in whole]


def read(columns, **options):
    return ru.read_arrivals(pd.DataFrame({"start": T.start, **columns}), **options)


def only_answered(values):
    return np.where(T.answered, values, np.nan)


LOGS = {
    "seconds": {"Status": said("Answered", "Abandoned"), "Queue time": T.wait, "Talk time": T.talk},
    "bare milliseconds and a flag": {
        "Abandoned": said("NO", "YES"),
        "Duration": 1000 * (T.wait + T.talk) + 4321,
        "Total Queue": 1000 * T.wait,
        "Total Handle": only_answered(1000 * T.talk),
    },
    "named units that differ": {
        "result": said("handled", "missed"),
        "waitMs": 1000 * T.wait,
        "HandleTimeMinutes": T.talk / 60,
    },
    "German clocks": {
        "Ergebnis": said("angenommen", "aufgelegt"),
        "Wartezeit": written(T.wait, "{m:02}:{s:02}"),
        "Gesprächsdauer": written(T.talk, "'00:{m:02}:{s:02}"),
    },
    "Spanish words": {
        "Estado": said("Atendida", "No atendida"),
        "Espera": written(T.wait, "{m}m {s}s"),
        "Conversación": written(T.talk, "PT{m}M{s}S"),
    },
    "timedeltas": {
        "answered": T.answered,
        "wait": pd.to_timedelta(T.wait, unit="s"),
        "talk": pd.to_timedelta(T.talk, unit="s"),
    },
    "fractions of a day": {
        "outcome": said("answered", "abandoned"),
        "wait": T.wait / 86_400,
        "talk": T.talk / 86_400,
    },
    "stamps alone": {"answered at": T.picked_up, "ended at": T.end},
    "minutes that the stamps reveal": {
        "start_time": T.picked_up,
        "finish_time": T.end,
        "wait": T.wait / 60,
    },
    "a stamp for the end of the wrap-up": {
        "Connected to agent": T.picked_up,
        "Disconnected": T.end - pd.to_timedelta(T.talk // 5, unit="s"),
        "ACW end": T.end.where(T.answered),
    },
    "nameless": {
        "a": T.picked_up,
        "b": T.end,
        "c": T.wait + T.talk,
        "d": T.talk,
        "e": said("ANSWERED", "NO ANSWER"),
    },
    "a length and billed seconds": {
        "duration": T.wait + T.talk,
        "billsec": T.talk,
        "disposition": said("ANSWERED", "NO ANSWER"),
    },
    "a length that includes the wait": {
        "length_in_sec": T.wait + T.talk,
        "queue_seconds": T.wait,
        "status": said(np.resize(["SALE", "INFO", "XFER"], N), "DROP"),
    },
    "codes": {"Contact Disposition": said(2, 1), "Queue Time": T.wait, "Talk Time": T.talk},
    "no outcome": {"wait_seconds": T.wait, "talk_seconds": only_answered(T.talk)},
    "parts, and a wait for each outcome": {
        "Abandon": said("N", "Y"),
        "Time to answer": only_answered(T.wait),
        "Abandon_Time": said(0, T.wait),
        "Talk Time": T.talk - T.talk // 5 - T.talk // 9,
        "Hold Time": T.talk // 9,
        "ACW Time": T.talk // 5,
    },
    "decoys": {
        "handling_agent": 4000 + np.arange(N) * 7 % 40,
        "queue": np.resize([801, 802], N),
        "queue position": np.arange(N) % 7,
        "Resolved": said(np.resize(["Y", "N"], N), "N"),
        "Answered within SLA": np.where(T.wait <= 20, "Y", "N"),
        "ivr_duration": 5 + np.arange(N) % 30,
        "Call result": said("Completed", "Hangup"),
        "queue_secs": T.wait,
        "talk_secs": T.talk,
    },
}


@pytest.mark.parametrize("kind", LOGS)
def test_a_log_is_read_whatever_its_spelling(kind):
    totals = read(LOGS[kind]).service().totals
    assert dict(totals[list(T.totals)]) == pytest.approx(T.totals)


def test_a_doubt_is_asked_only_when_its_answer_is_needed():
    calls = read({"Duration": T.talk / 60})
    assert calls.receipt.arrivals == N and "in doubt" in repr(calls)
    assert calls.service(needs=["wait"]).totals.dropna().to_dict() == {
        "offered": N,
        "answered": T.totals["answered"],
    }
    for needs_it in (calls.service, calls.handle_time, calls.each_call):
        with pytest.raises(ru.Question, match="What is the unit") as asked:
            needs_it()
    (reply,) = (keywords for label, keywords in asked.value.answers.items() if "Minutes" in label)
    found = read({"Duration": T.talk / 60}, **reply).handle_time()
    assert found.seconds == pytest.approx(T.totals["handle_seconds"])
    assert found.source.startswith('"Duration" in minutes')


def test_columns_in_an_unknown_language_are_found_by_their_values():
    columns = {"tila": said("vastattu", "luopunut"), "jonotus": T.wait, "puhe": T.talk}
    assert read(columns).handle_time().seconds == pytest.approx(T.totals["handle_seconds"])
    with pytest.raises(ru.Question, match="how long a caller waited") as asked:
        read(columns).service()
    totals = read(columns, **asked.value.answers["jonotus"]).service().totals
    assert dict(totals[list(T.totals)]) == pytest.approx(T.totals)


def test_minutes_and_seconds_that_a_spreadsheet_took_for_hours_are_asked_about():
    columns = {"Talk time": written(T.talk, "{m:02}:{s:02}:00")}
    with pytest.raises(ru.Question, match="ends in :00"):
        read(columns).service()
    seconds = read(columns, duration_unit="min").handle_time().seconds
    assert seconds == pytest.approx(T.totals["handle_seconds"])


def test_every_answer_about_unknown_outcomes_settles_them():
    columns = {"status": said(np.resize(["answered", "kod 7"], N), "kod 9"), "wait sec": T.wait}
    with pytest.raises(ru.Question, match="What became") as asked:
        read(columns).service()
    for reply in asked.value.answers.values():
        assert read(columns, **reply).service().totals["answered"] > 0
    named = read(columns, answered=["answered", "KOD 7"], abandoned="kod 9").service()
    assert named.totals["service_level"] == pytest.approx(T.totals["service_level"])
    with pytest.raises(ru.InputError, match='No call has the outcome "kod 8"'):
        read(columns, answered="answered", abandoned="kod 8").service()


def test_every_guess_can_be_overridden():
    columns = LOGS["parts, and a wait for each outcome"]
    two = read(columns, handle="talk time + ACW Time", wait="none").service().totals
    assert two["handle_seconds"] == pytest.approx((T.talk - T.talk // 9)[T.answered].mean())
    assert np.isnan(two["service_level"])
    assert read(columns, handle="none").handle_time() is None
    with pytest.raises(ru.InputError, match="column of durations") as refused:
        read(columns, handle="Abandon")
    assert refused.value.field == "handle"


def test_what_a_file_cannot_say_is_left_out_and_named():
    service = read({"Answered (Y/N)": said("Y", "N"), "Speed of answer": said(T.wait, 0)}).service()
    assert service.totals["abandoned"] == T.totals["abandoned"]
    assert service.totals[["patience_seconds", "handle_seconds"]].isna().all()
    assert any("handle or talk times" in note for note in service.missing)
    assert read({}).service().totals.dropna().to_dict() == {"offered": N}


def test_calls_that_never_queued_are_not_offered():
    status = said("answered", "abandoned").astype(object)
    status[:60], status[60:70] = "abandoned", "voicemail"
    wait = np.where(np.arange(N) < 60, 0, T.wait)
    service = read({"status": status, "wait seconds": wait}).service()
    assert service.totals[["offered", "left_in_menu"]].tolist() == [N - 70, 60]
    assert dict(service.receipt)["Other"] == '10 had another outcome: "voicemail"'


def test_legs_add_up_after_the_filter_for_service_and_smoothing_alike():
    talk = T.talk + 30
    first = pd.DataFrame({"call id": 5000 + np.arange(N), "start": T.start, "talk_seconds": talk})
    second = first.assign(start=T.start + pd.to_timedelta(talk, unit="s"), talk_seconds=2 * talk)
    legs = pd.concat([first.assign(queue=""), second.assign(queue="Sales")]).sort_values("start")
    calls = ru.read_arrivals(legs.reset_index(drop=True))
    assert calls.handle_time().seconds == pytest.approx(3 * talk.mean())
    assert calls.select(where={"queue": "(blank)"}).handle_time().seconds == pytest.approx(
        talk.mean()
    )
    assert calls.service().by("queue")["offered"].tolist() == [N, N]

    columns = calls.select(hours="9-12").columns()
    hours = T.seconds % 86_400 / 3600
    kept = (hours >= 9) & (hours < 12)
    pairs = zip(columns.values("time of day").round(6), columns.values("talk_seconds"), strict=True)
    assert sorted(pairs) == sorted(zip(hours[kept].round(6), 3 * talk[kept], strict=True))


@pytest.mark.parametrize("where", [None, {"event": "ENTERQUEUE"}])
def test_a_log_of_events_has_its_durations_between_its_rows(where):
    ids = [f"q{7000 + call}" for call in range(N)]
    events = [
        pd.DataFrame({"start": T.start, "callid": ids, "event": "ENTERQUEUE"}),
        pd.DataFrame({"start": T.start, "callid": ids, "event": "RINGNOANSWER"})[::3],
        pd.DataFrame({"start": T.picked_up, "callid": ids, "event": "CONNECT"}).dropna(),
        pd.DataFrame({"start": T.end, "callid": ids, "event": said("COMPLETECALLER", "ABANDON")}),
    ]
    log = pd.concat(events).sort_values("start", kind="stable", ignore_index=True)
    totals = ru.read_arrivals(log, where=where).service().totals
    assert dict(totals[list(T.totals)]) == pytest.approx(T.totals)


def test_arrivals_can_be_pickled():
    calls = read(LOGS["seconds"], hours="9-12")
    expected = calls.service().totals
    stored = pickle.dumps(calls)
    assert pickle.loads(pickle.dumps(calls.service())).totals.equals(expected)
    del calls
    pd.testing.assert_series_equal(pickle.loads(stored).service().totals, expected)


def test_the_receipt_lists_what_bears_on_a_result(write):
    lines = ["start", *T.start.dt.strftime("%Y-%m-%dT%H:%M:%SZ"), "soon"]
    cautions = " ".join(ru.read_arrivals(write(lines), hours="9-12").receipt.cautions)
    assert "UTC" in cautions and "1 with unreadable time" in cautions
    assert "opening hours" not in cautions and "filters" not in cautions


class Intervals:
    rng = np.random.default_rng(6)
    slots = pd.Timestamp("2026-01-13 08:00") + pd.to_timedelta(
        (np.arange(20) * 30 + 1440 * np.arange(7)[:, None]).ravel(), unit="min"
    )
    base: ClassVar = {"start": np.tile(slots, 2), "queue": np.repeat(["Big", "Small"], 140)}
    offered = rng.poisson(np.repeat([100, 8], 140)) + 1
    abandoned = rng.binomial(offered - 1, 0.1)
    answered = offered - abandoned
    soon = rng.binomial(answered, 0.7)
    handle = rng.normal(np.repeat([120, 900], 140), 10).round()
    wait = rng.integers(5, 60, 280)


R = Intervals
REPORTS = {
    "averages": {
        "Answered": R.answered,
        "Abandoned": R.abandoned,
        "Ans within 10 secs": R.soon // 2,
        "Ans within 20 secs": R.soon,
        "ASA": R.wait,
        "Avg Wait": R.wait + 9,
        "AHT": R.handle,
    },
    "totals and shares": {
        "Abandon rate": [f"{share:.6%}" for share in R.abandoned / R.offered],
        "Service Level (20 Seconds)": R.soon / R.offered,
        "Total wait time": R.wait * R.answered,
        "Total talk time": R.handle * R.answered,
    },
    "a total that only its values show": {
        "Calls handled": R.answered,
        "SL %": 100 * R.soon / R.offered,
        "Avg speed of ans": written(R.wait, ":{s:02}"),
        "Handle Time": R.handle * R.answered,
    },
    "milliseconds beside counts with like names": {
        "Answer": R.answered,
        "Handle": R.answered,
        "Met SLA": R.soon,
        "ASA": 1000 * R.wait,
        "Avg Handle": 1000 * R.handle,
        "Total Handle": 1000 * R.handle * R.answered,
    },
}


@pytest.mark.parametrize("kind", REPORTS)
def test_a_report_weighs_its_averages_and_divides_its_totals(kind):
    report = pd.DataFrame({**R.base, "Calls offered": R.offered, **REPORTS[kind]})
    totals = ru.read_arrivals(report).service().totals
    assert dict(totals[list(T.totals)[:-1]]) == pytest.approx(
        {
            "offered": R.offered.sum(),
            "answered": R.answered.sum(),
            "abandoned": R.abandoned.sum(),
            "service_level": R.soon.sum() / R.offered.sum(),
            "wait_seconds": np.average(R.wait, weights=R.answered),
            "handle_seconds": np.average(R.handle, weights=R.answered),
        }
    )


@pytest.mark.parametrize("count", ["ACD Calls", "ACD Calls + Aban Calls"])
def test_a_report_with_no_column_of_offered_calls_adds_its_parts(count):
    columns = {"ACD Calls": R.answered, "Aban Calls": R.abandoned}
    totals = ru.read_arrivals(pd.DataFrame(R.base | columns), count=count).service().totals
    assert totals[["offered", "answered"]].tolist() == [R.offered.sum(), R.answered.sum()]


def test_a_query_grouped_by_outcome_is_a_report():
    answered = pd.DataFrame({**R.base, "status": "answered", "calls": R.answered, "aht": R.handle})
    gave_up = pd.DataFrame({**R.base, "status": "abandoned", "calls": R.abandoned})
    service = ru.read_arrivals(pd.concat([answered, gave_up], ignore_index=True)).service()
    assert service.totals["abandon_rate"] == pytest.approx(R.abandoned.sum() / R.offered.sum())
    assert service.by("queue")["handle_seconds"].round(-1).to_dict() == {"Big": 120, "Small": 900}
