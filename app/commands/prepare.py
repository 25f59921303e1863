"""`wordcompany prepare`."""

import tempfile
from pathlib import Path

import click

from wordcompany.builder import build
from wordcompany.builder.demo import demo_path
from wordcompany.numeric.compiling.ahead import compile_ahead


@click.command()
def prepare() -> None:
    """Do now what a first build or query would wait for: compile, unpack the demo, and make the English tables."""
    compile_ahead("build", "queries", again=True)
    demo_path()
    with tempfile.TemporaryDirectory() as folder:  # any build makes the tables of its language
        text = Path(folder, "text.txt")
        text.write_text("The otter catches fish in the river.\n" * 10, encoding="utf-8")
        build(text, Path(folder, "model.npz"))
