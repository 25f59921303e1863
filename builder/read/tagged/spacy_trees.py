"""Turns the trees of spaCy's English and German parsers into those of Universal Dependencies.

Both put a copula at the head of its clause, and the German one does so with every auxiliary.
"""

from collections import defaultdict
from typing import Any

_COPULAS = ("be", "sein")
_PREDICATES = ("attr", "acomp")
_TIGER = {"sb": "nsubj", "oa": "obj", "oa2": "obj", "da": "iobj", "og": "obj", "ag": "nmod", "pd": "attr"}
_TIGER |= {"cj": "conj", "cd": "cc", "oc": "ccomp", "rc": "acl", "app": "appos", "pnc": "flat", "cc": "obl"}
_TIGER_ADJUNCTS = ("mo", "mnr", "op", "pg", "sbp", "cvc", "nk")
_ADJUNCT_BY_TAG = {"ADP": "prep", "ADJ": "amod", "ADV": "advmod", "NUM": "nummod", "NOUN": "nmod", "PROPN": "nmod"}
_ADJUNCT_BY_TAG |= {"VERB": "advcl", "AUX": "advcl"}


def universal_tree(document: Any) -> tuple[list[int], list[str]]:
    """Return the place of each token's head, and each token's label. A root is its own head."""
    tree = _Tree(document)
    for token in document:
        if token.dep_ == "cj" and token.head.dep_ == "cd":  # a conjunct under its conjunction
            tree.attach(token.i, tree.heads[token.head.i], "conj")
            tree.attach(token.head.i, token.i, "cc")
        elif tree.labels[token.i] == "pobj" and token.dep_ == "nk":  # its adjectives hang under the preposition too
            for modifier in tree.children(token.head.i, "amod", "nummod"):
                tree.attach(modifier, token.i, tree.labels[modifier])
    for token in document:
        if token.pos_ == "AUX" or token.lemma_ in _COPULAS:
            _lower_auxiliary(tree, token)
    return tree.heads, ["xcomp" if label in _PREDICATES else label for label in tree.labels]  # as in "seems hot"


class _Tree:
    def __init__(self, document: Any) -> None:
        self.heads = [token.head.i for token in document]
        self.labels = [_from_tiger(token) if document.lang_ == "de" else token.dep_ for token in document]
        self._children: dict[int, set[int]] = defaultdict(set)
        for place, head in enumerate(self.heads):
            self._children[head].add(place)

    def children(self, head: int, *labels: str) -> list[int]:
        """Return the places of a head's children in order. If labels are given, a child must have one of them."""
        places = sorted(self._children[head] - {head})
        return [place for place in places if not labels or self.labels[place] in labels]

    def attach(self, place: int, head: int, label: str) -> None:
        self._children[self.heads[place]].discard(place)
        self._children[head].add(place)
        self.heads[place], self.labels[place] = head, label

    def promote(self, child: int, over: int) -> None:
        """Give a child the place and the dependents of the function word above it."""
        is_root = self.heads[over] == over
        self.attach(child, child if is_root else self.heads[over], self.labels[over])
        for other in self.children(over):
            self.attach(other, child, self.labels[other])
        self.attach(over, child, "aux")


def _from_tiger(token: Any) -> str:
    if token.dep_ == "nk" and token.head.pos_ == "ADP" and token.pos_ in ("NOUN", "PROPN", "PRON"):
        return "pobj"
    if token.dep_ in _TIGER_ADJUNCTS:
        return _ADJUNCT_BY_TAG.get(token.pos_, "dep")
    return _TIGER.get(token.dep_, str(token.dep_))


def _lower_auxiliary(tree: _Tree, token: Any) -> None:
    place, document = token.i, token.doc
    if document.lang_ == "de" and (verbs := tree.children(place, "ccomp")):
        tree.promote(verbs[0], place)
        if token.lemma_ == "werden" and document[verbs[0]].tag_.endswith("PP"):
            for subject in tree.children(verbs[0], "nsubj"):
                tree.attach(subject, verbs[0], "nsubj:pass")
    elif token.lemma_ in _COPULAS:
        predicates = tree.children(place, *_PREDICATES)
        phrases = [each for each in tree.children(place, "prep") if each > place and tree.children(each, "pobj")]
        if predicates and tree.children(place, "expl"):  # there is soup
            tree.attach(predicates[0], place, "nsubj")
        elif predicates:
            tree.promote(predicates[0], place)
        elif phrases:  # the soup is in the pot
            noun = tree.children(phrases[0], "pobj")[0]
            tree.promote(noun, place)
            tree.attach(phrases[0], noun, "case")
