"""Open questions, scored against an answer key, each beside a plain baseline."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from wordcompany.errors import UnknownWordError
from wordcompany.evaluation.answer_keys import AnswerKey, KeyKind
from wordcompany.evaluation.report import Mistake, Report
from wordcompany.evaluation.statistics import BASELINE, accuracies, bootstrapped, shares
from wordcompany.model import Model
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.queries.hypernyms import LISTED, RelatedTerm
from wordcompany.text.word_classes import NOUNS, WordClass, among

_RANKS = 15  # as in SemEval 2018
# The next three numbers only choose what is reported. They are judgements, not tuned.
_COMMONEST = 10
_SURE = 0.9
_TERM_CUTS = (100, 500)


def evaluate_key(model: Model, key: AnswerKey, spelling: Mapping[str, str], errors: int) -> list[Report]:
    def respelt(term: str) -> str:
        return spelling.get(term.lower(), term)

    answers = {respelt(term): set(map(respelt, broader_terms)) for term, broader_terms in key.answers.items()}
    reports = _TASKS[key.kind](model, AnswerKey(key.name, key.kind, answers))
    for report in reports:
        del report.errors[errors:]
    return reports


def _report(key: AnswerKey, items: int, covered: int, **fields: Any) -> Report:
    return Report(dataset=key.name, task=key.kind, items=items, covered=covered, coverage=covered / items, **fields)


def _mistakes(wrong: Iterable[Iterable[str]]) -> list[Mistake]:
    return [Mistake(words=list(words)) for words in wrong]


def _discovery(model: Model, key: AnswerKey) -> list[Report]:
    """Score the hypernyms found for each word. The baseline ranks them by their number of matches."""
    vocabulary, hypernyms_of = model.vocabulary, dict[str, list[RelatedTerm]]()
    for term in key.answers:
        with suppress(UnknownWordError):
            hypernyms_of[term] = model.hypernyms(term, _RANKS + _COMMONEST, threshold=0).results

    def plain(word: str) -> str:
        return vocabulary.bare(vocabulary.find(word)).lower()

    def by_matches(term: str) -> list[str]:
        if (row := vocabulary.find(term)) < 0:
            return []
        broader, counts = model.is_a.pairs.row(row)
        return [vocabulary.bare(each).lower() for each in broader[best(counts.astype(float), _RANKS + _COMMONEST)]]

    golds = [{each.lower() for each in hypernyms} for hypernyms in key.answers.values()]
    our_lists = [[plain(each.word) for each in hypernyms_of.get(term, [])] for term in key.answers]
    ranked = {"combined": our_lists, "patterns": list(map(by_matches, key.answers))}
    commonest = {word for word, _ in Counter(word for gold in golds for word in sorted(gold)).most_common(_COMMONEST)}
    ranks = {method: _reciprocal_ranks(lists, golds, set()) for method, lists in ranked.items()}
    specific = {method: _reciprocal_ranks(lists, golds, commonest) == 1 for method, lists in ranked.items()}

    links = [
        (number, each.score, plain(each.word) in gold)
        for number, (term, gold) in enumerate(zip(key.answers, golds, strict=True))
        for each in hypernyms_of.get(term, [])
    ]
    owners, scores, is_right = np.array(links, float).reshape(-1, 3).T
    firsts = Counter(our_list[0] for our_list in our_lists if our_list).most_common(1)
    figures = {f"share of words whose first answer is {word!r}, the commonest": n / len(golds) for word, n in firsts}
    for name, least in (("listed by default", LISTED), (f"scored {_SURE} or more", _SURE)):
        chosen = scores >= least
        figures[f"links {name}: in the key"] = is_right[chosen].sum() / max(chosen.sum(), 1)
        figures[f"links {name}: per word"] = chosen.sum() / len(golds)
        figures[f"links {name}: share of words with one"] = len(set(owners[chosen])) / len(golds)
    wrong = [
        (term, our_list[0])
        for term, our_list, gold in zip(key.answers, our_lists, golds, strict=True)
        if our_list and our_list[0] not in gold
    ]
    report = partial(_report, key, len(golds), len(hypernyms_of), baseline="patterns")
    first_right = accuracies({method: reciprocals == 1 for method, reciprocals in ranks.items()}, "patterns")
    return [
        report(metric="first answer right", scores=first_right, figures=figures, errors=_mistakes(wrong)),
        report(metric="mrr", scores=bootstrapped(_mean, ranks, np.zeros(len(golds)), "patterns")),
        report(metric="first answer right, without the ten commonest", scores=accuracies(specific, "patterns")),
    ]


def _reciprocal_ranks(lists: list[list[str]], golds: list[set[str]], without: set[str]) -> Array:
    """Return one over the rank of each list's first right answer, or 0 if it has none."""
    ranks = []
    for ranked, gold in zip(lists, golds, strict=True):
        kept = [word for word in ranked if word not in without][:_RANKS]
        ranks.append(next((1 / rank for rank, word in enumerate(kept, 1) if word in gold), 0))
    return np.array(ranks)


def _mean(values: Array, _: Array) -> Array:
    return np.asarray(values.mean(-1))


def _taxonomy(model: Model, key: AnswerKey) -> list[Report]:
    """Score the links of a taxonomy. The baseline puts each term under the longest other term that it ends with."""
    terms = sorted(set(key.answers).union(*key.answers.values()))
    taxonomy = model.taxonomy(terms)
    our_parents = {edge.hyponym_term: edge.hypernym_term for edge in taxonomy.edges}
    known = set(terms)
    endings = {term: [term.split(" ", cut)[-1] for cut in range(1, term.count(" ") + 1)] for term in terms}
    by_head = {term: next(filter(known.__contains__, term_endings), "") for term, term_endings in endings.items()}
    golds = [key.answers.get(term, set()) for term in terms]
    # For each term: 0 if it has no parent, 1 if a wrong one, and 2 if a right one.
    outcomes = {
        method: np.array(
            [bool(parents.get(term)) + (parents.get(term) in gold) for term, gold in zip(terms, golds, strict=True)]
        )
        for method, parents in (("combined", our_parents), ("head word", by_head))
    }
    sizes = np.array(list(map(len, golds)))
    right = int((outcomes["combined"] == 2).sum())
    to_ancestors = sum(parent in _ancestors(term, key) for term, parent in our_parents.items())
    report = _report(
        key,
        len(terms),
        len(terms) - len(taxonomy.unknown),
        metric="edge f1",
        baseline="head word",
        scores=bootstrapped(_edge_f1, outcomes, sizes, "head word"),
        figures={
            "precision": right / max(len(our_parents), 1),
            "recall": right / sizes.sum(),
            "links to a true ancestor": to_ancestors / max(len(our_parents), 1),
        },
        errors=_mistakes(link for link in our_parents.items() if link[1] not in key.answers.get(link[0], ())),
    )
    return [report]


def _ancestors(term: str, key: AnswerKey) -> set[str]:
    """Return every term that the key has above one. The key may have cycles."""
    found, waiting = set[str](), [term]
    while waiting:
        parents = set(key.answers.get(waiting.pop(), ())) - found
        found |= parents
        waiting += parents
    return found


def _edge_f1(outcomes: Array, gold_edges: Array) -> Array:
    return np.asarray(2 * (outcomes == 2).sum(-1) / ((outcomes > 0).sum(-1) + gold_edges.sum(-1)).clip(1))


def _terms(model: Model, key: AnswerKey) -> list[Report]:
    """Score the top key terms. The baseline lists the most frequent nouns and terms."""
    vocabulary, listed = model.vocabulary, {term.lower() for term in key.answers}
    nouns = np.flatnonzero(among(vocabulary.classes, *NOUNS, WordClass.NONE))[: max(_TERM_CUTS)]
    ranked = {
        "key terms": [each.term for each in model.terms(topn=max(_TERM_CUTS)).results],
        BASELINE: [vocabulary.spelling(row) for row in nouns.tolist()],
    }
    covered = sum(row >= 0 for row in vocabulary.find_all(sorted(listed)))
    reports = []
    for cut in _TERM_CUTS:
        hits = {method: sum(term.lower() in listed for term in terms[:cut]) for method, terms in ranked.items()}
        scores = shares({method: (right, cut) for method, right in hits.items()})
        wrong = _mistakes([term] for term in ranked["key terms"][:cut] if term.lower() not in listed)
        reports.append(_report(key, len(listed), covered, metric=f"precision at {cut}", scores=scores, errors=wrong))
    return reports


_TASKS: dict[KeyKind, Callable[[Model, AnswerKey], list[Report]]] = {
    "discovery": _discovery,
    "taxonomy": _taxonomy,
    "terms": _terms,
}
