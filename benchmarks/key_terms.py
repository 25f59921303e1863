"""Key terms against annotated lists, beside YAKE: python benchmarks/key_terms.py FOLDER [--fit]

The folder holds NAME.txt.xz and NAME.terms.txt, as ACTER's texts do. --fit prints the weights of termhood.py, and
the precision on each text of weights that were fitted on the others.
"""

import lzma
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from wordcompany import Model, builder
from wordcompany.terms import termhood
from wordcompany.terms.reference import general_reference

DEPTHS = (100, 500)
FITTED_DEPTH, REST_SAY, RIDGE = 1_500, 0.05, 3  # the fit is for the top of a list


def precision(terms: list[str], gold: set[str]) -> np.ndarray:
    return np.array([np.mean([term.lower() in gold for term in terms[:depth]]) for depth in DEPTHS])


def show(name: str, precisions: list[np.ndarray], seconds: float | None = None) -> None:
    each = "; ".join(f"{first:.0%} {second:.0%}" for first, second in precisions)
    first, second = np.mean(precisions, axis=0)
    print(f"{name}: {first:.1%} of 100, {second:.1%} of 500 ({each})" + (f" in {seconds:.2f} s" if seconds else ""))


def fit(models: list[Model], golds: list[set[str]], names: list[str], label: str) -> None:
    sets = []
    for model, gold in zip(models, golds, strict=True):
        rows, features = model.term_features(general_reference("en"))
        features |= {"kl": model.kl_divergence[rows], "kl_excess": model.kl_excess[rows]}
        terms = [model.vocabulary.spelling(row) for row in rows.tolist()]
        ranks = np.argsort(np.argsort(-features["uses"] - features["special"]))
        values = np.column_stack([features[name] for name in names])
        sets.append(
            (values, np.array([term.lower() in gold for term in terms]), (ranks < FITTED_DEPTH) + REST_SAY, terms)
        )

    def regress(some: list[tuple]) -> np.ndarray:
        values, labels, say = (np.concatenate([each[place] for each in some]) for place in range(3))
        weights = np.zeros(len(names))
        for _ in range(10):
            chances = 1 / (1 + np.exp(-values @ weights))
            curvature = (values.T * say * chances * (1 - chances)) @ values + RIDGE * np.eye(len(names))
            weights -= np.linalg.solve(curvature, values.T @ (say * (chances - labels)) + RIDGE * weights)
        return weights

    held_out = []
    for place, ((values, _, _, terms), gold) in enumerate(zip(sets, golds, strict=True)):
        order = np.argsort(-values @ regress(sets[:place] + sets[place + 1 :]))
        held_out.append(precision([terms[at] for at in order], gold))
    show(f"{label}, held out", held_out)
    print("   ", dict(zip(names, regress(sets).round(2).tolist(), strict=True)))


def main(folder: Path, scratch: Path) -> None:
    texts = sorted(folder.glob("*.txt.xz"))
    golds = [set(text.with_name(text.name.replace(".txt.xz", ".terms.txt")).read_text().split("\n")) for text in texts]
    for _ in range(2):  # the first turn loads kernels and tables, as importing YAKE loads its own
        started, models = time.perf_counter(), []
        for text in texts:
            builder.build(text, scratch / f"{text.stem}.npz", min_count=1, reduce="none", patterns=False)
            models.append(Model.load(scratch / f"{text.stem}.npz"))
        lists = [[each.term for each in model.terms(max(DEPTHS)).results] for model in models]
    show("wordcompany", list(map(precision, lists, golds, strict=True)), time.perf_counter() - started)
    if "--fit" in sys.argv:
        fit(models, golds, list(termhood.AGAINST_REFERENCE), "against the reference")
        fit(models, golds, [*termhood.AGAINST_REFERENCE, "kl"], "with KL too")
        fit(models, golds, [*termhood.AGAINST_REFERENCE, "kl_excess"], "with its excess too")
        fit(models, golds, list(termhood.WITHOUT_REFERENCE), "without a reference")
        fit(models, golds, [*termhood.WITHOUT_REFERENCE, "kl_excess"], "with the excess of KL in its place")
        return
    import yake

    extractor, started = yake.KeywordExtractor(top=max(DEPTHS)), time.perf_counter()
    lists = [
        [term for term, _ in extractor.extract_keywords(lzma.decompress(text.read_bytes()).decode())] for text in texts
    ]
    show("YAKE", list(map(precision, lists, golds, strict=True)), time.perf_counter() - started)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
