from itertools import product

import pytest

from components.lessons import LESSONS
from components.lessons.lesson import Choice
from rootunroot.plot.theme import theme_for


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_draws_at_every_corner_of_its_controls(name):
    lesson = LESSONS[name]
    assert len(lesson.controls) <= 4
    ends = [
        [next(iter(c.labels)), list(c.labels)[-1]] if isinstance(c, Choice) else [c.low, c.high]
        for c in lesson.controls.values()
    ]
    said = set()
    for corner in product(*ends):
        values = dict(zip(lesson.controls, corner, strict=True))
        picture = lesson.draw({**values, "seed": 4, "done": 1}, theme_for(None))
        assert picture.figure["data"]
        assert not {"nan", "inf"} & set(picture.says.replace(",", " ").replace(".", " ").split())
        said.add(picture.says)
    assert len(said) > 1
