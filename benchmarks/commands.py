"""The commands, from start to exit, against a pandas script that is told the stamp's format"""

import subprocess
import sys
import tempfile
from pathlib import Path

from rootunroot.teaching.simulate import call_log

from .measure import median_ms, print_table

_PANDAS = """import sys, pandas as pd
times = pd.to_datetime(pd.read_csv(sys.argv[1])["call time"], format="%Y-%m-%d %H:%M:%S")
print(times.dt.hour.value_counts())"""


def row(path: Path, volume: float) -> list[object]:
    log = call_log(days=270, volume=volume)
    log.to_csv(path, index=False)
    commands = [["-c", _PANDAS], ["-m", "rootunroot", "inspect"], ["-m", "rootunroot", "estimate"]]
    runs = [lambda c=c: subprocess.check_output([sys.executable, *c, path]) for c in commands]
    return [len(log), *median_ms(*runs, rounds=3)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = (row(Path(folder, "calls.csv"), volume) for volume in (0.01, 1.3, 13))
        print_table(["rows", "pandas, ms", "inspect, ms", "estimate, ms"], rows)
