"""Known calls, and the tables that systems make of them. Columns are named by their roles."""

import numpy as np
import pandas as pd

QUEUES = np.array(["Sales", "Billing", "Support", "Claims", "Retention", "Other"])


def seconds(values):
    return pd.to_timedelta(np.asarray(values).astype(int), unit="s")


def one_of(rng, *choices):
    return choices[rng.integers(len(choices))]


def simulate_calls(rng):
    """From a few to a thousand a day, with two peaks, uneven days and perhaps closed weekends."""
    opens, closes = one_of(rng, (0, 24), (8, 20), (9, 17), (7, 22))
    first = pd.Timestamp("2024-01-01") + pd.Timedelta(days=int(rng.integers(600)))
    days = pd.date_range(first, periods=int(rng.integers(7, 36)))
    if rng.random() < 0.3:
        days = days[days.day_of_week < 5]
    totals = rng.poisson(np.exp(rng.uniform(2.5, 7)) * rng.lognormal(0, 0.15, len(days)))
    clock = np.arange(3600 * opens, 3600 * closes)
    shape = 0.15 + sum(np.exp(-(((clock / 3600 - peak) / 2.5) ** 2)) for peak in (10.5, 15.5))
    times = days.repeat(totals) + seconds(rng.choice(clock, totals.sum(), p=shape / shape.sum()))
    shares = rng.dirichlet(np.ones(rng.integers(1, len(QUEUES) + 1)))
    calls = pd.DataFrame(
        {
            "time": times.sort_values(),
            "queue": QUEUES[rng.choice(len(shares), len(times), p=shares)],
            "talk": rng.gamma(2.5, 80, len(times)).astype(int),
        }
    )
    calls.attrs.update(days=days, hours=(opens, closes))
    return calls


def _ids(rng, calls):
    serial = int(rng.integers(1000, 10**7)) + np.cumsum(rng.integers(1, 4, len(calls)))
    style = one_of(rng, "serial", "prefixed", "switch", "random")
    if style == "switch":
        unix = (calls.time - pd.Timestamp(0)) // pd.Timedelta(seconds=1)
        return np.array([f"{second}.{i}" for i, second in enumerate(unix)])
    if style == "random":
        return np.array([f"{value:016x}" for value in rng.integers(2**62, size=len(calls))])
    return np.char.add("C-" if style == "prefixed" else "", serial.astype(str))


def _with_decoys(rng, calls):
    """Columns that repeat or hold numbers, and neither mark a call nor count calls."""
    n = len(calls)
    callers = rng.integers(2 * 10**9, 9 * 10**9, 2 * n)[(2 * n * rng.random(n) ** 2).astype(int)]
    redials = np.flatnonzero(rng.random(n - 1) < 0.08)
    callers[redials + 1] = callers[redials]
    decoys = {
        "caller": callers,
        "customer": 10_000 + rng.integers(0, max(n // one_of(rng, 1, 3, 20), 5), n),
        "agent": 4000 + rng.integers(0, rng.integers(3, 80), n),
        "size": 1 + rng.poisson(0.7, n),
        "price": rng.gamma(2, 20, n).round(2),
        "talk": calls.talk.to_numpy() * one_of(rng, 1, 1000) // one_of(rng, 1, 1, 60),
        "queue": calls.queue.to_numpy(),
        "weekday": calls.time.dt.day_of_week.to_numpy(),
    }
    kept = {role: values for role, values in decoys.items() if rng.random() < 0.45}
    return pd.DataFrame({"time": calls.time.to_numpy(), **kept})


def _rounded(rng, table, *units):
    unit = one_of(rng, *units)
    return table.assign(**{role: table[role].dt.floor(unit) for role in {"time", "end"} & {*table}})


def log(rng, calls, words):
    table = _with_decoys(rng, calls)
    if rng.random() < 0.5:
        table["id"] = _ids(rng, calls)
    if rng.random() < 0.3:
        table["end"] = table.time + seconds(calls.talk + 1)
    if rng.random() < 0.15:
        table["direction"] = words["in"]
        if rng.random() < 0.5:
            outgoing = table.sample(frac=rng.uniform(0.1, 0.6), random_state=rng)
            outgoing = outgoing.assign(direction=words["out"], time=outgoing.time - seconds([7])[0])
            table = pd.concat([table, outgoing.drop(columns="id", errors="ignore")])
    return _rounded(rng, table, "s", "s", "s", "min", "min", "5min", "15min", "h")


def _repeated(rng, calls, rows_each):
    """Each call's row so many times, and each copy's number."""
    table = _with_decoys(rng, calls).assign(id=_ids(rng, calls))
    table = table.loc[table.index.repeat(rows_each)]
    return table, table.groupby(level=0).cumcount().to_numpy()


def _lags(table, position, gaps):
    return seconds(pd.Series(gaps * (position > 0), table.index).groupby(level=0).cumsum())


def legs(rng, calls, words):
    rows_each = 1 + rng.poisson(one_of(rng, 0.15, 0.5, 1.5), len(calls))
    table, position = _repeated(rng, calls, rows_each)
    gaps = rng.exponential(one_of(rng, 0, 20, 200), len(table))
    if rng.random() < 0.4:
        gaps[rng.choice(np.flatnonzero(position))] = rng.uniform(7500, 20_000)  # one long call
    table["time"] += _lags(table, position, gaps).to_numpy()
    if rng.random() < 0.4:
        is_unknown = (rows_each[table.index] == 1) & (rng.random(len(table)) < 0.1)
        table.loc[is_unknown, "id"] = one_of(rng, "", "0", "unknown", "NO-ID", "99999999")
    if "agent" in table:
        table["agent"] = rng.permutation(table.agent.to_numpy())
    return _rounded(rng, table, "s", "s", "min")


def events(rng, calls, words):
    """A queue's events, seconds apart, or a ticket's steps, hours or days apart."""
    opener, *middle, closer = one_of(
        rng,
        ["ENTERQUEUE", "RINGNOANSWER", "CONNECT", "COMPLETE"],
        ["Opened", "Assigned", "Waiting", "Resolved", "Closed"],
        ["Saapui", "Arvioitu", "Hoidettu", "Poistui"],
    )
    rows_each = 2 + rng.poisson(1.5, len(calls))
    table, position = _repeated(rng, calls, rows_each)
    table["step"] = rng.choice(middle, len(table))
    table.loc[position == 0, "step"] = opener
    table.loc[position == rows_each[table.index] - 1, "step"] = closer
    usual_gap = 30 if opener == "ENTERQUEUE" else one_of(rng, 1800, 20_000, 150_000)
    table["time"] += _lags(table, position, 1 + rng.exponential(usual_gap, len(table))).to_numpy()
    if opener == "ENTERQUEUE" and rng.random() < 0.25:
        logins = table.sample(len(calls) // 5, random_state=rng).assign(id="NONE", step="PAUSE")
        table = pd.concat([table, logins])
    return _rounded(rng, table, "s", "s", "min")


def _counted(calls, minutes, by_queue):
    opens, closes = calls.attrs["hours"]
    clock = seconds(np.arange(3600 * opens, 3600 * closes, 60 * minutes))
    starts = pd.DatetimeIndex(
        np.add.outer(calls.attrs["days"].to_numpy(), clock.to_numpy()).ravel()
    )
    queues = calls.queue if by_queue else pd.Series("Main", calls.index)
    counts = pd.crosstab(calls.time.dt.floor(f"{minutes}min"), queues)
    return counts.reindex(starts, fill_value=0).rename_axis(index="time", columns="queue")


def _long(counts):
    return counts.stack().rename("count").reset_index()


def _meters(rng, counts, minutes):
    """Readings at the start of each interval and once more, with a counter perhaps reset."""
    counts.loc[counts.index[-1] + pd.Timedelta(minutes=minutes)] = 0
    readings = counts.cumsum() - counts + rng.integers(10**4, 10**7, counts.shape[1])
    if rng.random() < 0.5:
        reset = rng.integers(2, len(counts) - 2)
        readings.iloc[reset:, 0] -= readings.iloc[reset - 1, 0]
    return _long(readings)


def intervals(rng, calls, words):
    minutes, by_queue = one_of(rng, 1, 5, 15, 15, 30, 30, 60), rng.random() < 0.6
    counts = _counted(calls, minutes, by_queue)
    if minutes >= 15 and rng.random() < 0.15:
        return _meters(rng, counts, minutes)
    if counts.shape[1] > 1 and rng.random() < 0.35:
        counts[words["all"]] = counts.sum(axis=1)
    table = _long(counts)
    if minutes == 1 or rng.random() < 0.3:
        table = table[table["count"] > 0]
    if not by_queue:
        table = table.drop(columns="queue")
    count, n = table["count"].to_numpy(), len(table)
    answered = rng.binomial(count, 0.88)
    hourly = table.groupby(table.time.dt.hour)["count"].transform("mean").to_numpy()
    days = (table.time - table.time.min()).dt.total_seconds().to_numpy() / 86_400
    decoys = [
        {"answered": answered, "abandoned": count - answered},
        {"agents": 2 + np.ceil(hourly * 4 / minutes).astype(int) + (rng.random(n) < 0.1)},
        {"mean talk": (rng.gamma(2.5 * count + 1e-9, 80) / np.maximum(count, 1)).astype(int)},
        {"level": (100 * rng.beta(8, 2, n)).round(1)},
        {"weather": (14 + 5 * np.sin(days) + 4 * np.sin(2 * np.pi * days)).astype(int)},
        {"weekday": table.time.dt.day_of_week},
        {"end": table.time + pd.Timedelta(minutes=minutes)},
    ]
    for columns in decoys:
        if rng.random() < 0.3:
            table = table.assign(**columns)
    if rng.random() < 0.2:
        table["count"] = np.where((count == 0) & (rng.random(n) < 0.1), -1, count)
    return table


def grid(rng, calls, words):
    """A row a day, or a row an interval; perhaps with totals at the side and the foot."""
    counts = _counted(calls, one_of(rng, 15, 30, 60), by_queue=False)["Main"]
    days, clocks = counts.index.strftime("%Y-%m-%d"), counts.index.strftime("%H:%M")
    table = counts.set_axis(pd.MultiIndex.from_arrays([days, clocks])).unstack()
    corner = words["date"]
    if rng.random() < 0.5:
        table, corner = table.T, words["clock"]
    if rng.random() < 0.5:
        table["Total"] = table.sum(axis=1)
        table.loc["Total"] = table.sum()
    return table.rename_axis(corner).reset_index()


SHAPES = {shape.__name__: shape for shape in (log, legs, events, intervals, grid)}
