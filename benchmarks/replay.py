"""A replay of simulated calls, beside Ciw on the same calls"""

import math
from collections.abc import Callable
from time import process_time
from timeit import timeit

import ciw
import numpy as np
import pandas as pd

import rootunroot as ru
from rootunroot.planning.replay.engine import offered_waits

from .measure import print_table

HANDLE_SECONDS = 180
PATIENCE_SECONDS = 300
WITHIN_SECONDS = 20


def least_cpu_ms(*contenders: Callable[[], None], rounds: int = 3) -> list[float]:
    """Contenders take turns. Processor time does not count the machine's other work."""
    times = [
        [timeit(run, timer=process_time, number=1) for run in contenders] for _ in range(rounds)
    ]
    return list(1000 * np.min(times, axis=0))


def with_ciw(gaps: np.ndarray, handle: np.ndarray, agents: int) -> float:
    ciw.seed(0)
    network = ciw.create_network(
        arrival_distributions=[ciw.dists.Sequential([*gaps.tolist(), math.inf])],
        service_distributions=[ciw.dists.Sequential(handle.tolist())],
        reneging_time_distributions=[ciw.dists.Exponential(1 / PATIENCE_SECONDS)],
        number_of_servers=[agents],
    )
    simulation = ciw.Simulation(network)
    simulation.simulate_until_max_time(2 * gaps.sum())
    records = simulation.get_all_records()
    in_time = sum(r.record_type == "service" and r.waiting_time <= WITHIN_SECONDS for r in records)
    return in_time / len(records)


def compared(count: int, agents: int) -> list[object]:
    random = np.random.default_rng(0)
    gaps = random.exponential(HANDLE_SECONDS / (0.9 * agents), count)
    handle = random.exponential(HANDLE_SECONDS, count).round(1)
    stamps = pd.Timestamp("2026-03-02") + pd.to_timedelta(gaps.cumsum().round(3), "s")
    log = pd.DataFrame({"start": stamps, "handle seconds": handle})
    calls = ru.read_arrivals(log, handle="handle seconds")
    levels = {}

    def peer() -> None:
        levels["peer"] = with_ciw(gaps, handle, agents)

    def ours() -> None:
        result = ru.replay(calls, agents, patience_seconds=PATIENCE_SECONDS)
        levels["ours"] = result.totals["service_level"]

    def on_arrays() -> None:
        patience = random.exponential(PATIENCE_SECONDS, count)
        offered_waits(gaps.cumsum(), handle, patience, np.zeros(1), np.array([agents]))

    peer_ms, our_ms, bare_ms = least_cpu_ms(peer, ours, on_arrays)
    times = [peer_ms, our_ms, peer_ms / our_ms, peer_ms / bare_ms]
    return [count, agents, levels["peer"], levels["ours"], *times]


def main() -> None:
    header = ["calls", "agents", "Ciw's service level", "ours", "Ciw, ms", "ours", "times faster"]
    header.append("the same, from arrays as Ciw starts")
    print_table(header, (compared(*size) for size in ((30_000, 12), (100_000, 100))))
