"""/similar over the whole vocabulary beside FAISS (HNSW, 8-bit) on the same vectors, with two workers each.

Needs faiss-cpu and wrk.
"""

import json
import tempfile
import time
from pathlib import Path

import click
import faiss
import numpy as np
from similar_load import compare_services, uvicorn

from wordcompany import Model

LINKS, EF_SEARCH = 32, 64
SAMPLE, TOP = 500, 10


def make_index(vectors: np.ndarray) -> faiss.Index:
    index = faiss.IndexHNSWSQ(vectors.shape[1], faiss.ScalarQuantizer.QT_8bit, LINKS, faiss.METRIC_INNER_PRODUCT)
    index.train(vectors)
    index.add(vectors)
    index.hnsw.efSearch = EF_SEARCH  # which is saved with it
    return index


def compare_recall(model: Model, index: faiss.Index, words: list[str], vectors: np.ndarray) -> None:
    """Score each index against its own exact search, since ours leaves out the terms that contain the word."""

    def listed(word: str, exact: bool) -> set[str]:
        return {other for other, _ in model.most_similar(word, topn=TOP, among="all", exact=exact)}

    theirs = ours = 0
    for row in np.random.default_rng(0).choice(len(words), SAMPLE).tolist():
        cosines = vectors @ vectors[row]
        cosines[row] = -np.inf
        best = {words[other] for other in np.argpartition(-cosines, TOP)[:TOP]}
        theirs += len(best & {words[other] for other in index.search(vectors[row][None], TOP + 1)[1][0]})
        ours += len(listed(words[row], exact=True) & listed(words[row], exact=False))
    print(f"recall of the top {TOP}: FAISS {theirs / SAMPLE / TOP:.1%}, wordcompany {ours / SAMPLE / TOP:.1%}")


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--seconds", default=12, help="For each service and workload.")
def main(path: Path, seconds: int) -> None:
    model = Model.load(path)
    words = [model.index_to_key[row] for row in np.flatnonzero(model.default_space.lengths * model.vocabulary.totals)]
    vectors, started = model[words], time.perf_counter()
    index = make_index(vectors)
    print(f"FAISS indexed {len(words):,} words in {time.perf_counter() - started:.0f} s")
    compare_recall(model, index, words, vectors)
    with tempfile.TemporaryDirectory() as folder:
        files = {"INDEX": f"{folder}/index", "WORDS": f"{folder}/words.json"}
        faiss.write_index(index, files["INDEX"])
        Path(files["WORDS"]).write_text(json.dumps(words))
        compare_services(path, "FAISS", uvicorn("faiss_service", workers=2), files, seconds)


if __name__ == "__main__":
    main()
