"""The lessons, in order. A new one is a file here and its name below."""

from importlib import import_module

from .lesson import Lesson

_TALKS = {
    "Root-unroot": (
        "five_steps",
        "why_the_root",
        "one_count",
        "against_the_kernel",
        "wavelets",
        "why_densities_are_hard",
        "bands",
        "two_queues",
    ),
    "Design weights": ("far_out", "bias_and_variance", "simulation_study", "elephants"),
}

TALKS: dict[str, list[Lesson]] = {
    talk: [import_module(f".{name}", __name__).LESSON for name in names]
    for talk, names in _TALKS.items()
}
LESSONS = {lesson.name: lesson for lessons in TALKS.values() for lesson in lessons}
