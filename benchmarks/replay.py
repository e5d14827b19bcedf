"""A replay of simulated calls, beside Ciw on the same calls"""

import math

import ciw
import numpy as np
import pandas as pd

import rootunroot as ru

from .measure import median_ms, print_table

HANDLE_SECONDS = 180
PATIENCE_SECONDS = 300
WITHIN_SECONDS = 20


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

    peer_ms, our_ms = median_ms(peer, ours, rounds=2)
    return [count, agents, levels["peer"], levels["ours"], peer_ms, our_ms, peer_ms / our_ms]


def main() -> None:
    header = ["calls", "agents", "Ciw's service level", "ours", "Ciw, ms", "ours", "times faster"]
    print_table(header, (compared(30_000, agents) for agents in (12, 100)))
