"""`wordcompany build`. Its options are made from the fields of `Settings`."""

import math
import signal
from typing import Any, Literal, get_args, get_origin

import click
from pydantic.fields import FieldInfo

from wordcompany.builder import pipeline
from wordcompany.console import PlainCommand, say, warn
from wordcompany.settings import Settings, option_name

_METAVARS = {
    "contexts": "N|all",
    "stopwords": "auto|none|FILE",
    "phrases": "auto|none|FILE",
    "tagger": "auto|none|FILE",
    "examples": "N|all",
    "keep_fields": "NAME,...|all",
    "metadata": "TABLE",
    "pattern_file": "FILE",
    "annotate": "builtin|spacy:MODEL",
}


def _option(name: str, field: FieldInfo) -> click.Option:
    """Make a setting's option. `Settings` checks the value, and supplies the default, which a preset may change."""
    flag, kinds = option_name(name), [field.annotation, *get_args(field.annotation)]
    default = "e" if field.default == math.e else field.default
    description = Settings.descriptions()[name] + ("" if default is None else f"  [default: {default}]")
    if field.annotation is bool:
        return click.Option([f"{flag}/--no-{flag[2:]}"], default=None, help=description)
    listed: Any = field.json_schema_extra or {}
    choices = listed.get("enum") or next((get_args(kind) for kind in kinds if get_origin(kind) is Literal), ())
    metavar = _METAVARS.get(name) or "|".join(choices) or ("TEXT" if str in kinds else "N")
    return click.Option([flag], metavar=metavar, help=description)


@click.command(cls=PlainCommand, params=[_option(name, field) for name, field in Settings.model_fields.items()])
@click.argument("inputs", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="MODEL.npz", help="Where to write the model.")
@click.option("--workers", type=int, help="Cores to use.  [default: all]")
@click.option("--memory", metavar="SIZE", help="The memory budget, such as 4GB.  [default: half of RAM]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--quiet", "-q", is_flag=True, help="Show no progress.")
def build(inputs: tuple[str, ...], output: str, quiet: bool, **options: Any) -> None:
    """Build a model from files, folders or - for standard input; or reweight a model."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    given = {name: value for name, value in options.items() if value is not None}
    try:
        summary = pipeline.build(inputs, output, progress=not quiet, **given)
    except KeyboardInterrupt:
        raise click.ClickException(f"interrupted; {output} was left as it was") from None
    settings = summary.settings
    dense = "" if settings.reduce == "none" else f", {settings.dimensions} {settings.reduce.upper()} dimensions"
    say(
        f"Built {output} ({summary.bytes / 1e6:,.1f} MB) in {summary.seconds:.1f} s: "
        f"{summary.tokens:,} tokens, {summary.words:,} words, {summary.contexts:,} contexts, "
        f"{summary.pairs:,} pairs{dense}."
    )
    for note in summary.notes:
        warn(f"Note: {note}")
