"""Fits the key-term formulas, and writes them to terms/termhood.json: python benchmarks/fit_key_terms.py TEXT...

The texts are English, and laid out as key_terms.py says. Each is also scored by weights fitted on the others.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regression
from key_terms import annotated_terms, build_model, precision, show

from wordcompany import Model
from wordcompany.numeric import logistic
from wordcompany.terms import termhood
from wordcompany.terms.reference import general_contrast

# The fit is for the top of a list, so the other candidates have little say. These are judgements, not tuned.
FITTED_DEPTH, REST_SAY, RIDGE = 1_500, 0.05, 3
SHARED_FEATURES = ["one", "uses", "term", "term_uses", "linked", "long", "verb", "digits", "short"]
FEATURES = {
    "against_reference": [*SHARED_FEATURES, "modifying", "capital", "special", "special_uses"],
    "without_reference": [*SHARED_FEATURES, "adjective"],
}
UNUSED_FEATURES = ("kl", "kl_excess")  # each is tried too, to show whether it would help


class Candidates(NamedTuple):
    """The words and terms of one text that may be key terms."""

    terms: list[str]
    features: dict[str, np.ndarray]
    says: np.ndarray
    gold: set[str]


def candidates_of(model: Model, gold: set[str]) -> Candidates:
    rows, features = model.term_features(general_contrast(model.file, model.vocabulary))
    features |= {"kl": model.kl_divergence[rows], "kl_excess": model.kl_excess[rows]}
    promise = features["uses"] + features["special"]
    # Many candidates tie. All those at the cut are taken, so that their order cannot matter.
    is_near_top = promise >= np.sort(promise)[-FITTED_DEPTH:][0]
    return Candidates(list(map(model.vocabulary.spelling, rows.tolist())), features, is_near_top + REST_SAY, gold)


def fit(texts: list[Candidates], names: list[str]) -> dict[str, float]:
    features = np.vstack([np.column_stack([text.features[name] for name in names]) for text in texts])
    labels = np.array([term.lower() in text.gold for text in texts for term in text.terms])
    says = np.concatenate([text.says for text in texts])
    return regression.named(names, regression.fit(features, labels, RIDGE, says))


def precision_of(weights: dict[str, float], text: Candidates) -> np.ndarray:
    order = np.argsort(-logistic.log_odds(weights, text.features), kind="stable")
    return precision([text.terms[place] for place in order], text.gold)


def held_out(texts: list[Candidates], names: list[str], set_by_hand: dict[str, float]) -> list[np.ndarray]:
    """Return the precision on each text of the weights that are fitted on the others."""
    return [
        precision_of(fit([other for other in texts if other is not text], names) | set_by_hand, text) for text in texts
    ]


def main(paths: list[Path], scratch: Path) -> None:
    models = [build_model(path, scratch) for path in paths]
    texts = [candidates_of(model, annotated_terms(path)) for model, path in zip(models, paths, strict=True)]
    for formula, names in FEATURES.items():
        weights, set_by_hand = fit(texts, names), termhood.SET_BY_HAND[formula]
        show(formula, [precision_of(weights | set_by_hand, text) for text in texts])
        show("  held out", held_out(texts, names, set_by_hand))
        for unused in UNUSED_FEATURES:
            show(f"  held out, with {unused}", held_out(texts, [*names, unused], set_by_hand))
        described = list(map(regression.describe, models))
        regression.save(termhood.WEIGHTS_FILE, formula, weights, "each text's annotated terms and names", described)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sorted(map(Path, sys.argv[1:])), Path(temporary))
