"""The `rootunroot` command. Each subcommand imports its work only when it runs."""

from typing import Any

import click

from rootunroot.errors import InputError, Question

from .estimate import estimate
from .forecast import forecast
from .inspect import inspect
from .options import as_typed, option_names
from .review import compare, review
from .serve import serve
from .service import service
from .smooth import smooth
from .staff import shifts, staff
from .terminal import printable


def _message(error: InputError, command: click.Command) -> str:
    if not isinstance(error, Question):
        return printable(error.worded(option_names(command)))
    replies = {label: as_typed(command, keywords) for label, keywords in error.answers.items()}
    return "\n".join(map(printable, error.with_replies(replies).split("\n")))


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            command = self.commands[ctx.invoked_subcommand or "serve"]
            raise click.ClickException(_message(error, command)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            subject = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{subject}{error.strerror or error}.") from None


@click.group(
    cls=_Commands,
    commands=[serve, inspect, estimate, smooth, service, compare, forecast, staff, shifts, review],
    invoke_without_command=True,
)
@click.version_option(package_name="rootunroot")
@click.pass_context
def main(context: click.Context) -> None:
    """When do things arrive, and how sure are we? With no command, opens the dashboard."""
    if context.invoked_subcommand is None:
        with serve.make_context("serve", [], parent=context) as defaults:
            serve.invoke(defaults)
