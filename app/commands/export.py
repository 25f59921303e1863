"""`wordcompany export`."""

from typing import get_args

import click

from wordcompany.app.commands.terminal import model_argument, open_model
from wordcompany.console import warn
from wordcompany.output import export as exporting
from wordcompany.queries.base import SpaceName


@click.command()
@model_argument
@click.option("--to", required=True, type=click.Choice(list(exporting.FORMATS)))
@click.option("-o", "--output", required=True, metavar="FILE")
@click.option("--space", type=click.Choice(get_args(SpaceName)), help="[default: dense for word2vec, otherwise sparse]")
def export(model_path: str, to: str, output: str, space: str | None) -> None:
    """Write a model's vectors for other tools."""
    written = exporting.export(open_model(model_path), to, output, space)
    warn(f"Wrote {', '.join(map(str, written))}.")
