"""The `wordcompany` command."""

import atexit
import gc
import importlib
import os
from typing import cast

import click

from wordcompany.console import PlainCommand
lazy from wordcompany.app.commands import ask

# Each is imported only when it is run, so that a build does not wait for the web framework.
_MODULES = {
    "build": "wordcompany.builder.command",
    "train-tagger": "wordcompany.builder.words.tagger.command",
    "prepare": "wordcompany.app.commands.prepare",
    "serve": "wordcompany.app.commands.serve",
    "info": "wordcompany.app.commands.info",
    "evaluate": "wordcompany.app.commands.evaluate",
    "export": "wordcompany.app.commands.export",
}


class _Commands(PlainCommand, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_MODULES, *ask.command_names()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _MODULES:
            module = importlib.import_module(_MODULES[cmd_name])
            return cast(click.Command, getattr(module, cmd_name.replace("-", "_")))
        return ask.command(cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        gc.set_threshold(50_000)  # imports make many objects and little garbage
        if args[0] != "serve":
            _start_quickly()
        return super().resolve_command(ctx, args)


def _start_quickly() -> None:
    """Skip work that a short command has no use for."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # finding them reads every installed package's metadata
    atexit.register(gc.freeze)  # or the last collection walks all that was imported


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wordcompany")
def main() -> None:
    """Learn what words mean from a corpus.

    Build a model from text, and then serve it or ask it here. Wherever a command takes a model, "demo" will do.
    """
