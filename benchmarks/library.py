"""Each library call at a usual size and at ten times that, with the peak of NumPy's memory"""

import tracemalloc
from collections.abc import Callable

import numpy as np

import rootunroot as ru
from rootunroot.teaching.simulate import call_log

from .measure import median_ms, print_table


def _calls(times: int) -> dict[str, Callable[[], object]]:
    """Points, rows, days and intervals all grow `times` over."""
    rng, log = np.random.default_rng(0), call_log(days=100 * times)
    x, arrivals = rng.gamma(3, size=100_000 * times), ru.read_arrivals(log)
    queues = list(arrivals.split("queue").values())[:2]
    table, fit = arrivals.table(30), ru.estimate(x)
    counts, edges = rng.poisson(50, 1000 * times), np.arange(1000 * times + 1)
    calls, day = rng.uniform(5, 500, 336 * times), table.index[-1] + np.timedelta64(1, "D")
    return {
        "estimate, band and peaks": lambda: ((f := ru.estimate(x)).band(), f.peaks()),
        "pdf and cdf at every point": lambda: (fit.pdf(x), fit.cdf(x)),
        "estimate_counts and band": lambda: ru.estimate_counts(counts, edges).band(),
        "smooth and band": lambda: ru.smooth(x, np.sin(x), weights="robust").band(),
        "read_arrivals": lambda: ru.read_arrivals(log).receipt,
        "a filter, its fit and band": lambda: arrivals.select(hours="7-22").estimate().band(),
        "poisson_test": arrivals.poisson_test,
        "compare": lambda: ru.compare(*(queue.estimate(96) for queue in queues)),
        "fit_days and forecast": lambda: ru.fit_days(table).forecast(day),
        "backtest": lambda: ru.backtest(table),
        "staff, Erlang A": lambda: ru.staff(calls, 30, 200, patience_seconds=120),
    }


def _measured(call: Callable[[], object]) -> list[float]:
    [milliseconds] = median_ms(call, rounds=3)
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return [milliseconds, peak / 1e6]


def main() -> None:
    usual, large = _calls(1), _calls(10)
    rows = ([name, *_measured(usual[name]), *_measured(large[name])] for name in usual)
    print_table(["call", "usual, ms", "MB", "ten times, ms", "MB"], rows)
