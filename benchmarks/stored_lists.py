"""How many of the ten nearest words a model's stored lists find, and how much sooner than a scan."""

import statistics
from functools import partial

import click
import numpy as np
from measuring import timings

from wordcompany import Model

FREQUENT_ROWS = 5_000


@click.command(help=__doc__)
@click.argument("path")
@click.option("--words", default=2_000, help="How many to sample from the frequent rows, and from the rest.")
def main(path: str, words: int) -> None:
    model, random = Model.load(path), np.random.default_rng(0)
    rows = np.flatnonzero(model.default_space.lengths)
    for name, band_rows in (("frequent", rows[rows < FREQUENT_ROWS]), ("other", rows[rows >= FREQUENT_ROWS])):
        sample = [model.index_to_key[row] for row in random.permutation(band_rows)[:words]]
        for among in (None, "all") if sample else ():
            listed, exact = (model.most_similar_batch(sample, among=among, exact=scan) for scan in (False, True))
            pairs = zip(listed.results, exact.results, strict=True)
            recall = statistics.mean(
                len(set(ours.result) & set(true.result)) / len(true.result) for ours, true in pairs
            )
            lookup, scan = (
                statistics.median(timings(partial(model.most_similar, among=among, exact=scan), sample[:200]))
                for scan in (False, True)
            )
            print(f"{name} rows, among={among}: recall {recall:.2%}, {lookup:.3f} ms against {scan:.2f} ms")


if __name__ == "__main__":
    main()
