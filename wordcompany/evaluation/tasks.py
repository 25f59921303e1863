"""Each kind of test on given words, for every method that the model offers, beside the frequency baseline."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from wordcompany.errors import InputError
from wordcompany.evaluation.answer_keys import AnswerKey
from wordcompany.evaluation.datasets import HYPERNYM, REVERSED, Dataset, Item
from wordcompany.evaluation.open_tasks import evaluate_key
from wordcompany.evaluation.report import Mistake, Report
from wordcompany.evaluation.statistics import BASELINE, Score, accuracies, area_under_curve, bootstrapped, spearman
from wordcompany.model import Model
from wordcompany.numeric.kernel import Array
from wordcompany.relations.generality import ORDER_MEASURES
from wordcompany.spaces.measures import MEASURES, PRODUCT

_Outcome = tuple[str, list[Score], list[tuple[str, ...]]]
"""The metric, the scores, and the items that went wrong."""


def evaluate(
    model: Model, dataset: Dataset | AnswerKey, spelling: Mapping[str, str] | None = None, errors: int = 0
) -> list[Report]:
    """One report for each task in a set. Ties count as wrong. Up to `errors` mistakes are listed."""
    if isinstance(dataset, AnswerKey):
        return evaluate_key(model, dataset, spelling or {}, errors)
    items = dataset.items
    tasks: dict[str, list[Item]] = {dataset.kind: items}
    if dataset.kind == "ordering":
        pairs = [Item(item.words[:: int(item.gold)], HYPERNYM) for item in items if item.gold in (HYPERNYM, REVERSED)]
        tasks = {"ordering": list(dict.fromkeys(pairs))} if pairs else {}
        tasks |= {"detection": items} if any(item.gold != HYPERNYM for item in items) else {}
    reports = []
    for task, task_items in tasks.items():
        known = covered_items(model, task_items, spelling or {})
        if not known:
            raise InputError(f"the model knows the words of none of the {len(task_items):,} items in {dataset.name}")
        metric, scores, wrong = _TASKS[task](model, known)
        mistakes = [
            Mistake(
                words=list(words),
                contexts={word: [entry.context for entry in model.content(word).contexts] for word in words},
            )
            for words in wrong[:errors]
        ]
        sizes = {"items": len(task_items), "covered": len(known), "coverage": len(known) / len(task_items)}
        reports.append(
            Report.model_validate(
                {"dataset": dataset.name, "task": task, "metric": metric, "scores": scores, "errors": mistakes, **sizes}
            )
        )
    return reports


def covered_items(model: Model, items: list[Item], spelling: Mapping[str, str]) -> list[Item]:
    """Return the items whose words all have vectors, respelled as the model spells them."""

    def find(word: str) -> str:
        bare, suffix = (word[:-2], word[-2:]) if word[-2:] in ("_n", "_v", "_a", "_r") else (word, "")
        mapped = spelling.get(bare.lower(), bare)
        for form in (mapped + suffix, mapped.replace("_", " "), bare + suffix, bare):
            if form in model and model.default_space.lengths[row := model.vocabulary.find(form)]:
                return model.vocabulary.names[row]
        return ""

    respelled = (replace(item, words=tuple(map(find, item.words))) for item in items)
    return [item for item in respelled if all(item.words)]


def _rows(model: Model, item: Item) -> Array:
    return np.array([model.key_to_index[word] for word in item.words])


def _pair_frequencies(model: Model, items: list[Item]) -> Array:
    return np.asarray(model.vocabulary.frequencies[np.array([_rows(model, item) for item in items])].T)


def _wrong(items: list[Item], right: Array) -> list[tuple[str, ...]]:
    return [item.words for item, is_right in zip(items, right, strict=True) if not is_right]


def _ordering(model: Model, items: list[Item]) -> _Outcome:
    answers = [(model.order_pair(*item.words), item.words[1]) for item in items]
    right = {
        method: np.array([answer.measures[method].hypernym == gold for answer, gold in answers])
        for method in sorted(ORDER_MEASURES, key=lambda method: method != "combined")
    }
    right[BASELINE] = np.less(*_pair_frequencies(model, items))
    return "accuracy", accuracies(right), _wrong(items, right["combined"])


def _detection(model: Model, items: list[Item]) -> _Outcome:
    """Score the model on telling whether the first word of each pair is a kind of the second."""
    gold = np.array([item.gold == HYPERNYM for item in items])
    answers = [(model.order_pair(*item.words), item.words[1]) for item in items]
    said = np.array([answer.is_a_probability > 0.5 and answer.hypernym == second for answer, second in answers])
    right = {"combined": said == gold, BASELINE: np.less(*_pair_frequencies(model, items)) == gold}
    return "accuracy", accuracies(right), _wrong(items, right["combined"])


def _closeness(model: Model, items: list[Item]) -> dict[str, list[Array]]:
    """Return how close each item's first word is to its others, for each space and measure."""
    rows, closeness = [_rows(model, item) for item in items], {}
    for space in dict.fromkeys((model.default_space, model.sparse)):
        for name, measure in MEASURES.items():
            if name == "cosine" or (space is model.sparse and (measure.overlap == PRODUCT or space.sums is not None)):
                sign = -1 if measure.is_distance else 1
                closeness[f"{space.name} {name}"] = [
                    sign * space.scores(space.vector(item_rows[0]), item_rows[1:], name) for item_rows in rows
                ]
    return closeness


def _frequency_likeness(model: Model, items: list[Item]) -> Array:
    return np.asarray(-abs(np.log(np.divide(*_pair_frequencies(model, items)))))


def _similarity(model: Model, items: list[Item]) -> _Outcome:
    predicted = {method: np.concatenate(scores) for method, scores in _closeness(model, items).items()}
    gold = np.array([item.gold for item in items])
    slips = abs(next(iter(predicted.values())).argsort().argsort() - gold.argsort().argsort())
    scores = bootstrapped(spearman, predicted | {BASELINE: _frequency_likeness(model, items)}, gold)
    return ("spearman", scores, [items[place].words for place in np.argsort(-slips, kind="stable") if slips[place]])


def _antonymy(model: Model, items: list[Item]) -> _Outcome:
    answers, gold = [model.antonymy(*item.words) for item in items], np.array([item.gold for item in items])
    predicted = {
        "antonymy": np.array([answer.score for answer in answers]),
        "cosine": np.array([answer.similarity for answer in answers]),
        BASELINE: _frequency_likeness(model, items),
    }
    wrong = _wrong(items, (predicted["antonymy"] > 0.5) == gold)
    return "auc", bootstrapped(area_under_curve, predicted, gold), wrong


def _synonyms(model: Model, items: list[Item]) -> _Outcome:
    closeness = _closeness(model, items)
    closeness[BASELINE] = [model.vocabulary.frequencies[_rows(model, item)[1:]] for item in items]
    right = {
        method: np.array(
            [
                (choice_scores >= choice_scores[int(item.gold)]).sum() == 1
                for choice_scores, item in zip(scores, items, strict=True)
            ]
        )
        for method, scores in closeness.items()
    }
    default = next(iter(closeness))
    wrong = [
        (item.words[0], item.words[1 + int(item.gold)], item.words[1 + int(scores.argmax())])
        for item, scores, is_right in zip(items, closeness[default], right[default], strict=True)
        if not is_right
    ]
    return "accuracy", accuracies(right), list(wrong)


_TASKS = {
    "ordering": _ordering,
    "detection": _detection,
    "similarity": _similarity,
    "antonymy": _antonymy,
    "synonyms": _synonyms,
}
