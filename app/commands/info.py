"""`wordcompany info`."""

import click

from wordcompany.app.commands.terminal import json_option, model_argument, model_location, print_table
from wordcompany.console import print_document
from wordcompany.model import Model
from wordcompany.storage.archive import verify_checksums


@click.command()
@model_argument
@click.option("--verify", is_flag=True, help="Check every member against its checksum.")
@json_option
def info(model_path: str, verify: bool, as_json: bool) -> None:
    """Show a model's size, corpus and settings."""
    path = model_location(model_path)
    if verify:
        verify_checksums(path)
    answer = Model.load(path).info()
    if as_json:
        print_document(answer.model_dump_json(indent=2).encode() + b"\n")
        return
    facts = answer.model_dump(exclude_none=True)
    for group in ("corpus", "settings"):
        facts |= {f"{group}.{name}": value for name, value in facts.pop(group).items()}
    facts |= {"checksums": "all match"} if verify else {}
    print_table((name, ", ".join(value) if isinstance(value, list) else str(value)) for name, value in facts.items())
