"""A few of the simulated exports. `python -m benchmarks exports` reads two thousand others."""

import pytest

from tests.exports.trial import outcome_of, write_export


@pytest.mark.slow
def test_no_export_is_silently_wrong_and_few_are_asked_about(tmp_path):
    outcomes = {seed: outcome_of(write_export(tmp_path, seed)) for seed in range(60)}
    assert {seed: o for seed, o in outcomes.items() if o not in ("right", "asked")} == {}
    assert list(outcomes.values()).count("asked") <= 6


@pytest.mark.parametrize("seed", [708, 1220, 1416, 1_000_171, 1_000_461, 2_001_163, 2_001_798])
def test_quiet_exports_that_leave_little_evidence(tmp_path, seed):
    assert outcome_of(write_export(tmp_path, seed)) in ("right", "asked")


@pytest.mark.slow
def test_shuffled_events_that_share_their_minute(tmp_path):
    assert outcome_of(write_export(tmp_path, 1_000_312)) == "asked"
