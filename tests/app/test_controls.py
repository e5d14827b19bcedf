"""What a page's controls do with what is typed, and the ways out of an error."""

import pytest

from tests.app.visits import PAGE, run_script, visit_of

pytestmark = pytest.mark.slow


def remedies(visit, page):
    """Each button under the page's problem, by its label."""
    problem = PAGE[page].all_props(visit)["problem.children"]
    buttons = problem.children.children[-1].children
    return {own.children: getattr(own, "data-action") for own in buttons}


def test_one_mistyped_line_does_not_cost_the_others(tmp_path):
    visit = visit_of(tmp_path)
    PAGE["Plan"].all_actions()["plan-closed.text"](visit, "2026-03-31\n2026-3-55\n2026-04-02")
    assert visit.settings.plan.closed == ("2026-03-31", "2026-04-02")
    assert ["2026-3-55" in str(error) for error in visit.complaints] == [True]


@pytest.mark.parametrize(
    ("page", "settings"),
    [
        ("Compare", {"compare": {"by": "type"}}),
        ("Smooth", {"smooth": {"x": "ser_time"}}),
        ("Plan", {"plan": {"group": "type"}}),
        ("Explore", {"filters": {"since": "2030-01-01"}}),
    ],
)
def test_a_setting_left_from_other_data_has_a_button_that_undoes_it(tmp_path, page, settings):
    visit = visit_of(tmp_path, **settings)
    [action] = remedies(visit, page).values()
    PAGE[page].all_actions()[action](visit, None)
    assert PAGE[page].all_props(visit)["problem.children"] is None


def test_copy_as_python_with_a_first_day(tmp_path):
    visit = visit_of(tmp_path, plan={"start": "2026-04-06"})
    assert f"{run_script(visit, 'Plan')['totals']['date'][0]:%Y-%m-%d}" == "2026-04-06"
