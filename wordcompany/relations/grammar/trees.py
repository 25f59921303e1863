"""Takes links from a dependency parse, and makes the three kinds of dependency context from them."""

from enum import IntEnum

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.relations.grammar.links import (
    CONJUNCT,
    MODIFIER,
    NO_PREPOSITION,
    OBJECT,
    OTHER,
    PREPOSITIONAL,
    SUBJECT,
    Contexts,
)


class Dependency(IntEnum):
    """How a token depends on its head. Models that keep their text store these numbers."""

    IGNORED = 0
    SUBJECT = 1
    OBJECT = 2
    MODIFIER = 3
    OTHER = 4
    CASE = 5
    PREPOSITION = 6
    PREPOSITIONAL = 7
    CONJUNCT = 8
    CONJUNCTION = 9


# How a context is spelled, for the head and for the dependent: {0} is the partner and {1} a third word.
_WITH_THIRD = ("{1}+{0}", "{0}+{1}")
_LABELLED = {
    SUBJECT: ("{0}_has_subj", "{0}_subj"),
    OBJECT: ("{0}_has_obj", "{0}_obj"),
    MODIFIER: ("{0}_mod", "{0}_head"),
    OTHER: ("{0}_dep", "{0}_gov"),
}
_TEMPLATES = ["{0}", *_WITH_THIRD, *(template for sides in _LABELLED.values() for template in sides)]
_WORD_BITS = 28


def tree_links(offsets: Array, labels: Array, is_word: Array) -> Array:
    """Return links as `find_links` does, from each token's distance to its head and its `Dependency`.

    The last column of a link between conjuncts has the place of their conjunction.
    """
    heads = np.arange(len(offsets)) + offsets
    labels = np.where((offsets != 0) & is_word, labels, Dependency.IGNORED)

    def having(label: Dependency) -> Array:
        return np.flatnonzero(labels == label)

    def child(label: Dependency) -> Array:
        """Return, for each token, the place of a dependent with this label, or -1."""
        children = np.full(len(heads), -1)
        children[heads[having(label)]] = having(label)
        return children

    def links(relation: int, governors: Array, dependents: Array, thirds: Array | int = NO_PREPOSITION) -> Array:
        return np.column_stack(np.broadcast_arrays(relation, governors, dependents, thirds))

    # Universal Dependencies hang a preposition under its noun, and spaCy's models the other way round.
    cases, others = child(Dependency.CASE), having(Dependency.OTHER)
    under, over = others[cases[others] >= 0], having(Dependency.PREPOSITIONAL)
    over = over[labels[heads[over]] == Dependency.PREPOSITION]

    # In "a, b and c" every conjunct takes the one conjunction, which hangs under any of them.
    conjuncts, conjunctions = having(Dependency.CONJUNCT), child(Dependency.CONJUNCTION)
    own_conjunctions = conjunctions[conjuncts]
    conjunctions[heads[conjuncts[own_conjunctions >= 0]]] = own_conjunctions[own_conjunctions >= 0]
    joined_by = np.where(own_conjunctions >= 0, own_conjunctions, conjunctions[heads[conjuncts]])

    direct = {
        SUBJECT: having(Dependency.SUBJECT),
        OBJECT: having(Dependency.OBJECT),
        MODIFIER: having(Dependency.MODIFIER),
        OTHER: others[cases[others] < 0],
    }
    found = [
        links(PREPOSITIONAL, heads[under], under, cases[under]),
        links(PREPOSITIONAL, heads[heads[over]], over, heads[over]),
        links(CONJUNCT, heads[conjuncts], conjuncts, joined_by),
        *(links(relation, heads[dependents], dependents) for relation, dependents in direct.items()),
    ]
    return np.concatenate(found).astype(np.int32)


def dependency_contexts(links: Array, words: Array, rows: Array, context_type: str) -> Contexts:
    """Return the contexts that some links give. Each key packs a template and the words that fill it.

    `words` and `rows` have the number and the row of each token's word, or -1.
    """
    words = np.append(words, -1).astype(np.int64)
    found = []

    def add(template: str, places: Array, partners: Array, thirds: Array) -> None:
        third_words = words[thirds] if template in _WITH_THIRD else 0
        keys = _TEMPLATES.index(template) << 2 * _WORD_BITS | words[partners] << _WORD_BITS | third_words
        found.append(Contexts(rows[places], keys, places, partners))

    by_relation = {relation: links[links[:, 0] == relation, 1:] for relation in (*_LABELLED, PREPOSITIONAL, CONJUNCT)}
    if context_type == "dependency-joint":
        subject_of, object_of = np.full((2, len(words)), -1)
        subject_of[by_relation[SUBJECT][:, 0]] = by_relation[SUBJECT][:, 1]
        object_of[by_relation[OBJECT][:, 0]] = by_relation[OBJECT][:, 1]
        has_object, has_subject = object_of[by_relation[SUBJECT][:, 0]] >= 0, subject_of[by_relation[OBJECT][:, 0]] >= 0
        verbs, agents, _ = by_relation[SUBJECT][has_object].T
        add("{0}+{1}", agents, verbs, object_of[verbs])
        verbs, patients, _ = by_relation[OBJECT][has_subject].T
        add("{0}+{1}", patients, subject_of[verbs], verbs)
        add("{0}+{1}", verbs, subject_of[verbs], patients)
        by_relation[SUBJECT], by_relation[OBJECT] = by_relation[SUBJECT][~has_object], by_relation[OBJECT][~has_subject]
    for relation, its_links in by_relation.items():
        heads, dependents, thirds = its_links.T
        templates = _LABELLED.get(relation, _WITH_THIRD)
        if relation in _LABELLED and context_type != "dependency-labelled":
            templates = ("{0}", "{0}")
        add(templates[0], heads, dependents, thirds)
        add(templates[1], dependents, heads, thirds)
    return Contexts(*map(np.concatenate, zip(*found, strict=True)))


def spell_context(key: int, words: list[str]) -> str:
    """Return the name of the context that has a key from `dependency_contexts`."""
    mask = (1 << _WORD_BITS) - 1
    return _TEMPLATES[key >> 2 * _WORD_BITS].format(words[key >> _WORD_BITS & mask], words[key & mask])
