"""Key terms against annotated lists, beside YAKE: python benchmarks/key_terms.py TEXT...

Each text is a NAME.txt.xz, with its terms in NAME.terms.txt beside it, as ACTER's texts are.
"""

import lzma
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
lazy import yake

from wordcompany import Model, builder

DEPTHS = (100, 500)


def precision(terms: list[str], gold: set[str]) -> np.ndarray:
    return np.array([np.mean([term.lower() in gold for term in terms[:depth]]) for depth in DEPTHS])


def show(name: str, precisions: list[np.ndarray], seconds: float | None = None) -> None:
    each = "; ".join(f"{first:.0%} {second:.0%}" for first, second in precisions)
    first, second = np.mean(precisions, axis=0)
    print(f"{name}: {first:.1%} of 100, {second:.1%} of 500 ({each})" + (f" in {seconds:.2f} s" if seconds else ""))


def annotated_terms(text: Path) -> set[str]:
    return set(text.with_name(text.name.replace(".txt.xz", ".terms.txt")).read_text("utf-8").split("\n"))


def build_model(text: Path, scratch: Path) -> Model:
    builder.build(text, scratch / f"{text.stem}.npz", min_count=1, reduce="none", patterns=False)
    return Model.load(scratch / f"{text.stem}.npz")


def main(texts: list[Path], scratch: Path) -> None:
    golds = list(map(annotated_terms, texts))
    for _ in range(2):  # the first turn loads kernels and tables, as importing YAKE loads its own
        started = time.perf_counter()
        lists = [[each.term for each in build_model(text, scratch).terms(max(DEPTHS)).results] for text in texts]
    show("wordcompany", list(map(precision, lists, golds, strict=True)), time.perf_counter() - started)
    extractor, started = yake.KeywordExtractor(top=max(DEPTHS)), time.perf_counter()
    lists = [
        [term for term, _ in extractor.extract_keywords(lzma.decompress(text.read_bytes()).decode())] for text in texts
    ]
    show("YAKE", list(map(precision, lists, golds, strict=True)), time.perf_counter() - started)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sorted(map(Path, sys.argv[1:])), Path(temporary))
