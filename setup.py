"""The wheel ships the top-level `components` and `assets` inside `rootunroot`."""

from setuptools import find_packages, setup

shipped_inside = ["assets", *find_packages(include=["components*"])]
setup(
    packages=[
        *find_packages(include=["rootunroot*"]),
        *(f"rootunroot.{name}" for name in shipped_inside),
    ]
)
