"""The `rootunroot` command. Only the subcommand that is asked for is loaded."""

from importlib import import_module
from typing import Any

import click

from rootunroot.errors import InputError, Question

from .options import as_typed, option_names
from .terminal import printable

_MODULES = {
    "serve": "serve",
    "inspect": "inspect",
    "estimate": "estimate",
    "smooth": "smooth",
    "service": "service",
    "compare": "review",
    "forecast": "forecast",
    "staff": "staff",
    "shifts": "staff",
    "review": "review",
}


def command_called(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f".{_MODULES[name]}", __name__), name)
    return command


def _message(error: InputError, command: click.Command) -> str:
    if not isinstance(error, Question):
        return printable(error.worded(option_names(command)))
    replies = {label: as_typed(command, keywords) for label, keywords in error.answers.items()}
    return "\n".join(map(printable, error.with_replies(replies).split("\n")))


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command_called(cmd_name) if cmd_name in _MODULES else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            command = command_called(ctx.invoked_subcommand or "serve")
            raise click.ClickException(_message(error, command)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            subject = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{subject}{error.strerror or error}.") from None


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(package_name="rootunroot")
@click.pass_context
def main(context: click.Context) -> None:
    """When do things arrive, and how sure are we? With no command, opens the dashboard."""
    if context.invoked_subcommand is None:
        serve = command_called("serve")
        with serve.make_context("serve", [], parent=context) as defaults:
            serve.invoke(defaults)
