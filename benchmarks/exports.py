"""Simulated exports, read with no options"""

import tempfile
from collections import Counter
from pathlib import Path

from tests.exports.shapes import SHAPES
from tests.exports.trial import OUTCOMES, outcome_of, write_export

from .measure import print_table

SEEDS = range(1_000_000, 1_002_000)
"""The reader's rules were worked out on seeds below 10,000."""


def main() -> None:
    outcomes: Counter[tuple[str, str]] = Counter()
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            export = write_export(Path(folder), seed)
            outcome = outcome_of(export)
        outcomes.update([(export.shape, outcome), ("all", outcome)])
    print_table(
        ["shape", *OUTCOMES],
        (
            [shape, *(outcomes[shape, outcome] for outcome in OUTCOMES)]
            for shape in (*SHAPES, "all")
        ),
    )
