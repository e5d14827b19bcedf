"""Known arrivals to write into files and read back."""

from datetime import datetime, timedelta

import numpy as np

MONDAY = datetime(2021, 3, 1)


def stamps(n=300, days=20, seed=0, hours=(0, 24)):
    rng = np.random.default_rng(seed)
    seconds = 86_400 * rng.integers(0, days, n) + rng.integers(3600 * hours[0], 3600 * hours[1], n)
    return [MONDAY + timedelta(seconds=int(second)) for second in np.sort(seconds)]


def assert_read(arrivals, expected):
    receipt = arrivals.receipt
    assert receipt.arrivals == len(expected)
    assert (receipt.first[:19], receipt.last[:19]) == (
        min(expected).isoformat(),
        max(expected).isoformat(),
    )
    assert receipt.per_hour == np.bincount([t.hour for t in expected], minlength=24).tolist()
    assert receipt.rows == receipt.used + receipt.merged + receipt.skipped
