"""How often the default 95% band holds the whole true curve, on held-out shapes without a jump"""

from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.stats import norm

import rootunroot as ru
from rootunroot.core.density.roots import unroot_exact
from rootunroot.core.smoothers import SMOOTHERS
from tests import dense

from .measure import print_table
from .shapes import HELD_OUT, TUNING

SHAPES = [name for name in HELD_OUT if name not in ("blocks", "sawtooth", "day: opening rush")]
DAY_SHAPES = ("day: three peaks", "day: evening")
SPIKY_TUNING_SHAPES = ("double claw", "asymmetric double claw", "bumps")
REPEATS = 100


def holds(band: ru.Band, truth: np.ndarray) -> bool:
    return bool(((band.lower <= truth) & (truth <= band.upper)).all())


def reference_width(x: np.ndarray) -> float:
    """Local quadratic at local linear's Cp bandwidth, by the tube formula, with dense matrices."""
    counts, ones = np.histogram(x, 256, (0, 1))[0], np.ones(256)
    roots = np.sqrt(counts + 0.25)
    linear = ru.estimate_counts(counts, range(257), smoother="local-polynomial")
    hat = dense.local_hat(ones, linear.smoother.bandwidth, 2, "gaussian", False)
    length = dense.path_length(hat, ones, False)
    c = brentq(lambda c: 2 * norm.sf(c) + length / np.pi * np.exp(-c * c / 2) - 0.05, 0, 9)
    half = c * np.linalg.norm(hat, axis=1) / 2
    return (
        np.mean(unroot_exact(hat @ roots + half) - unroot_exact(hat @ roots - half)) / counts.mean()
    )


def poisson_case(case: tuple[str, int]) -> tuple[np.ndarray, np.ndarray]:
    name, n = case
    density, rng = (HELD_OUT | TUNING)[name], np.random.default_rng([n, *name.encode()])
    held, widths = np.zeros(len(SMOOTHERS)), []
    for repeat in range(REPEATS):
        x = density.sample(n, rng)
        bands = [ru.estimate(x, (0, 1), smoother=smoother).band() for smoother in SMOOTHERS]
        held += [holds(band, density.pdf(band.x)) for band in bands]
        if repeat < 10:
            widths.append(
                np.array([np.mean(b.upper - b.lower) for b in bands]) / reference_width(x)
            )
    return held / REPEATS, np.mean(widths, axis=0)


def days_case(case: tuple[str, int]) -> np.ndarray:
    """Weekdays of different volume, and days that wander in volume and shape, read from a table."""
    name, days = case
    rng, t = np.random.default_rng([days, *name.encode()]), (np.arange(96) + 0.5) / 96
    waves = np.array(
        [wave(2 * np.pi * k * t) / k for k in range(1, 7) for wave in (np.sin, np.cos)]
    )
    volume = np.resize([1.2, 1.05, 1, 1, 0.95, 0.6, 0.5], (days, 1))
    average = 15 * HELD_OUT[name].pdf(t)
    starts = pd.date_range("2026-03-02", periods=96 * days, freq="15min")
    held = np.zeros((2, len(SMOOTHERS)))
    for _ in range(REPEATS):
        wander = rng.gamma(60, 1 / 60, (days, 1)) * (1 + 0.1 * rng.normal(size=(days, 12)) @ waves)
        counts = rng.poisson(average * volume * wander.clip(0)).ravel()
        arrivals = ru.read_arrivals(pd.DataFrame({"start": starts, "calls": counts}))
        for column, smoother in enumerate(SMOOTHERS):
            fit = arrivals.estimate(96, smoother)
            held[0, column] += holds(fit.band(), 4 * average / average.sum())
            held[1, column] += holds(fit.band(scale="rate"), 4 * average * volume.mean())
    return held / REPEATS


def print_spiky_shapes() -> None:
    cases = list(product(SPIKY_TUNING_SHAPES, (5000, 50_000)))
    with ProcessPoolExecutor() as pool:
        rows = [
            [*c, held[0]] for c, (held, _) in zip(cases, pool.map(poisson_case, cases), strict=True)
        ]
    print_table(["tuning shape", "n", "auto"], rows)


def main() -> None:
    cases, day_counts = list(product(SHAPES, (5000, 50_000))), (5, 14, 28, 91)
    with ProcessPoolExecutor() as pool:
        held, widths = map(np.array, zip(*pool.map(poisson_case, cases), strict=True))
        by_days = np.array(list(pool.map(days_case, product(DAY_SHAPES, day_counts))))
    worst = ["{}, n = {:,}".format(*cases[index]) for index in held.argmin(axis=0)]
    rows = zip(
        SMOOTHERS, held.mean(axis=0), held.min(axis=0), worst, widths.mean(axis=0), strict=True
    )
    print_table(
        ["Poisson data", "mean", "least", "on", "width over the reference's"], map(list, rows)
    )
    short = [
        f"{name}, n = {n:,}: {h:.2f}"
        for (name, n), h in zip(cases, held[:, 0], strict=True)
        if h < 0.85
    ]
    print(f"\nBelow 0.85 with auto: {'; '.join(short) or 'none'}\n")
    by_days = by_days.reshape(len(DAY_SHAPES), len(day_counts), 2, -1).mean(axis=0)
    rows = (
        [name, *(f"{a:.2f} / {b:.2f}" for a, b in by_days[..., i])]
        for i, name in enumerate(SMOOTHERS)
    )
    print_table(
        ["days that differ: density / rate", *(f"{days} days" for days in day_counts)], rows
    )
    print()
    print_spiky_shapes()
