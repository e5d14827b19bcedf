"""What several commands do alike: options that may be numbers, and files that they write."""

from collections.abc import Sequence
from pathlib import Path

import click

from rootunroot.errors import InputError

from .terminal import say


def number_or_word(_: click.Context, __: click.Parameter, text: str) -> float | str | None:
    """None for "auto"."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return None if text == "auto" else text


def check_output(out: Path | None, inputs: Sequence[Path], *suffixes: str) -> None:
    if out is None:
        return
    if any(
        out == file or (out.exists() and file.exists() and out.samefile(file)) for file in inputs
    ):
        raise InputError(f"Writing {out} would overwrite an input. Choose another name.")
    if out.suffix.lower() not in suffixes:
        raise InputError(f"The name {out.name} must end in {' or '.join(suffixes)}.")


def write_output(out: Path, content: str | bytes) -> None:
    out.write_bytes(content.encode() if isinstance(content, str) else content)
    say(f"Wrote {out}")


kernel_option = click.option(
    "--kernel",
    default="gaussian",
    metavar="NAME",
    help="gaussian, epanechnikov, tricube or uniform.",
)
weights_option = click.option(
    "--weights",
    default="none",
    metavar="G",
    callback=number_or_word,
    help="Design weights: none, robust, inverse or an exponent.",
)
