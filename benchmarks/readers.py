"""Each reader beside plain text: whole builds without reduction or patterns, in tokens a second.

CORPUS is plain text, which is rewritten in the raw formats. Each SAMPLE is repeated to ten million tokens.
"""

import csv
import json
import tempfile
from pathlib import Path

import click
import pyarrow
import pyarrow.parquet
from measuring import build, text_files

from wordcompany import Model

OPTIONS = "--reduce", "none", "--no-patterns"


def rewrite(corpus: Path, folder: Path) -> list[Path]:
    lines = [line for path in text_files(corpus) for line in path.read_text(encoding="utf-8").split("\n") if line]
    paths = [folder / name for name in ("a.txt", "a.jsonl", "a.csv", "a.parquet")]
    paths[0].write_text("\n".join(lines), encoding="utf-8")
    paths[1].write_text("".join(json.dumps({"id": n, "text": line}) + "\n" for n, line in enumerate(lines)))
    with paths[2].open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(lines)])
    pyarrow.parquet.write_table(pyarrow.table({"text": lines}), paths[3])
    return paths


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.argument("samples", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(corpus: Path, samples: tuple[Path, ...]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, model, rates = Path(name), Path(name, "model.npz"), {}
        paths = rewrite(corpus, folder)
        for sample in samples:
            paths.append(folder / sample.name.replace("TAG.txt", "TAG.pos"))
            paths[-1].write_bytes(sample.read_bytes())
            build(paths[-1], model, *OPTIONS)
            paths[-1].write_bytes((sample.read_bytes() + b"\n\n") * (10**7 // Model.load(model).info().corpus.tokens))
        for path in paths:
            seconds = min(build(path, model, *OPTIONS).seconds for _ in range(3))
            rates[path.name] = Model.load(model).info().corpus.tokens / seconds
    for name, rate in rates.items():
        print(f"{name}: {rate / 1e6:.1f} million a second, {rate / rates['a.txt']:.2f} of plain text")


if __name__ == "__main__":
    main()
