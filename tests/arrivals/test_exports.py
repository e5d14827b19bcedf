"""A few of the simulated exports. `python -m benchmarks exports` reads two thousand others."""

import pytest

from tests.exports.trial import outcome_of, write_export


@pytest.mark.slow
def test_no_export_is_silently_wrong_and_few_are_asked_about(tmp_path):
    outcomes = {seed: outcome_of(write_export(tmp_path, seed)) for seed in range(60)}
    assert {seed: o for seed, o in outcomes.items() if o not in ("right", "asked")} == {}
    assert list(outcomes.values()).count("asked") <= 6
