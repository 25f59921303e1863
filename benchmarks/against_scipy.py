"""The search of the whole sparse space, beside a plain SciPy product with the same matrix."""

from pathlib import Path

import click
import numpy as np
from measuring import timings

from wordcompany import Model


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, path_type=Path))
def main(path: Path) -> None:
    model = Model.load(path)
    matrix = model.weights.to_scipy()
    rows = np.random.default_rng(0).choice(np.flatnonzero(model.sparse.lengths), 300).tolist()
    searches = {
        "SciPy": lambda row: matrix @ model.sparse.vector(row),
        "wordcompany": lambda row: model.most_similar(model.index_to_key[row], space="sparse", among="all"),
    }
    for name, search in searches.items():
        search(rows[0])
        p50, p99 = np.percentile(timings(search, rows), [50, 99])
        print(f"{name}: p50 {p50:.1f} ms, p99 {p99:.1f} ms")


if __name__ == "__main__":
    main()
