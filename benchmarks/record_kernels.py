"""Write the list of kernel calls that are compiled ahead, from default builds of some corpora and queries of them.

Give a small corpus and a large one, since the types of some arrays follow their sizes.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import click

from wordcompany import Model, ModelSet, WordCompanyError
from wordcompany.builder import build
from wordcompany.builder.demo import demo_path
from wordcompany.declaration import QUERIES
from wordcompany.numeric.compiling.ahead import EXPECTED, calls_so_far


def build_models(corpora, folder):
    for number, corpus in enumerate(corpora):
        build(corpus, folder / f"{number}.npz", examples="all")
    build(corpora[0], folder / "without-text.npz")


def ask_every_query(folder):
    for model in map(Model.load, [demo_path(), *sorted(folder.glob("*.npz"))]):
        model.warm_up()
        for query in QUERIES.values():
            subject = ModelSet({"a": model, "b": Model.load(demo_path())}) if query.across_models else model
            with suppress(WordCompanyError):
                getattr(subject, query.name)(**vars(query.validate(query.example)))


@click.command(help=__doc__)
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("--record", nargs=2, hidden=True, help="Do one purpose's work in a folder, and print its calls.")
def main(corpora, record):
    if record:
        purpose, folder = record
        build_models(corpora, Path(folder)) if purpose == "build" else ask_every_query(Path(folder))
        for call in calls_so_far():
            print(json.dumps([purpose, *call]))
        return
    lines = ""
    with tempfile.TemporaryDirectory() as folder:
        for purpose in ("build", "queries"):
            command = [sys.executable, __file__, *corpora, "--record", purpose, folder]
            # A run that compiles also lists the kernels' callees. The second run lists only what Python calls.
            subprocess.check_output(command)
            lines += subprocess.check_output(command, text=True)
    EXPECTED.write_text(lines, encoding="utf-8")


if __name__ == "__main__":
    main()
