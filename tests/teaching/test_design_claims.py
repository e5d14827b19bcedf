"""What lessons 9 to 12 say, and their "Try this", against what they draw."""

import numpy as np
import pytest

from tests.teaching.pictures import Shown

WEIGHTINGS = ("None", "Robust", "Inverse")


def pulls(**values):
    """How far each curve moves, at most, when the point goes from low to high."""
    low, high = (Shown("far-out", y=y, **values) for y in (0, 10))
    return [np.nanmax(np.abs(high.y(name) - low.y(name))) for name in WEIGHTINGS]


@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("seed", range(1, 6))
def test_9_a_lonely_point_counts_less_with_robust_weights_and_little_in_the_crowd(degree, seed):
    none, robust, inverse = pulls(degree=degree, seed=seed)
    assert robust < none < inverse
    leverages = Shown("far-out", degree=degree, seed=seed).numbers()
    assert leverages == pytest.approx(np.array([none, robust, inverse]) / 10, abs=0.01)
    assert max(pulls(degree=degree, seed=seed, x=17)) < 1


def test_9_says_when_no_weights_can_help():
    assert "no weights can" in Shown("far-out", bandwidth=5, x=70).says
    assert min(pulls(bandwidth=5, x=70)) > 9
    assert "no weights can" not in Shown("far-out").says


def biases(**values):
    """By weighting: the picture, and its simulated bias over the unweighted one."""
    shown = {w: Shown("bias-and-variance", weights=w.lower(), **values) for w in WEIGHTINGS}
    plain = shown["None"].y("Simulation").mean()
    return {w: (one, one.y("Simulation").mean() / plain) for w, one in shown.items()}


@pytest.mark.parametrize("bandwidth", [0.05, 0.24])
@pytest.mark.parametrize("design", [1, 2])
@pytest.mark.parametrize("degree", range(4))
def test_10_inverse_weights_cut_the_bias_at_even_degree_only(degree, design, bandwidth):
    found = biases(degree=degree, design=design, bandwidth=bandwidth)
    inverse, ratio = found["Inverse"]
    if degree % 2:
        assert ratio == pytest.approx(1, abs=0.1)
        assert "same under any weights" in inverse.says
        assert inverse.y("Formula") == pytest.approx(inverse.y("No weights"))
    else:
        assert ratio < 0.6
        for shown, own in (found["Inverse"], found["Robust"]):
            assert shown.numbers()[0] == pytest.approx(own, rel=0.08)
    formulas = [shown.panel(2)[0]["y"] for shown, _ in found.values()]
    assert np.ptp(formulas, axis=0).max() == 0
    assert inverse.panel(2)[1]["y"] == pytest.approx(formulas[0], rel=0.2)


@pytest.mark.parametrize("degree", range(4))
def test_10_an_even_design_says_that_weights_change_nothing(degree):
    for shown, ratio in biases(degree=degree, design=0).values():
        assert ratio == pytest.approx(1)
        assert "change nothing" in shown.says


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_10_one_design_makes_the_variance_even_and_another_least(seed):
    shown = [Shown("bias-and-variance", design=design, seed=seed) for design in range(3)]
    for row in (0, 1):  # The formula, and the simulation.
        variances = np.array([one.panel(2)[row]["y"] for one in shown])
        assert variances.mean(axis=1).argmin() == 1
        assert (variances.max(axis=1) / variances.min(axis=1)).argmin() == 2
    assert ["throughout" in one.says for one in shown] == [False, False, True]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_11_inverse_weights_lose_at_an_edge_and_help_a_little_in_the_middle(seed):
    edge, middle = (Shown("simulation-study", done=5, curve=c, seed=seed) for c in ("root", "bump"))
    at_edge, in_middle = (
        np.array([shown.trace(name)["median"] for name in WEIGHTINGS]) for shown in (edge, middle)
    )
    assert (at_edge.argmax(axis=0) == WEIGHTINGS.index("Inverse")).all()
    assert (in_middle[:, :2].argmin(axis=0) == WEIGHTINGS.index("Inverse")).all()
    assert (in_middle[0] - in_middle[2]).max() < 0.12
    assert (at_edge.argmin(axis=0) != in_middle.argmin(axis=0)).all()
    changes = 100 * np.expm1(at_edge[1:] - at_edge[0]).ravel()
    assert edge.numbers()[-6:] == pytest.approx(changes, abs=0.1)


@pytest.mark.parametrize("toward", [0, 0.01, 0.5, 1])
def test_12_the_estimate_is_the_only_one_of_its_form_that_is_unbiased(toward):
    shown = Shown("elephants", toward=toward)
    estimates = shown.trace("An elephant")["x"]
    chances = shown.y("An elephant")
    assert chances @ estimates == pytest.approx(shown.trace("True total")["x"][0], rel=1e-5)
    # To be unbiased for fifty different herds, the multipliers must solve fifty equations.
    herds = np.random.default_rng(0).uniform(2, 6, (50, 50))
    multipliers = np.linalg.solve(herds * chances, herds.sum(axis=1))
    tonnes = np.append(4, np.linspace(2.5, 5.5, 49))
    assert multipliers * tonnes == pytest.approx(estimates, rel=1e-5)


@pytest.mark.parametrize("seed", range(1, 6))
def test_12_basus_plan_is_never_near_and_chances_by_weight_are_exact(seed):
    basu, exact = (Shown("elephants", toward=toward, seed=seed) for toward in (0, 1))
    total = basu.trace("True total")["x"][0]
    assert np.abs(np.log(basu.trace("An elephant")["x"] / total)).min() > np.log(40)
    assert exact.trace("An elephant")["x"] == pytest.approx(total)
    assert "put at 200.0 t" in exact.says
