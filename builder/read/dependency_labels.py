"""The labels that treebanks and parsers give to the few kinds of dependency that are told apart."""

from wordcompany.relations.grammar.trees import Dependency

# Universal Dependencies, and the ClearNLP labels of spaCy's English models.
_RELATIONS = {
    Dependency.SUBJECT: "nsubj",
    Dependency.OBJECT: "obj dobj attr acomp nsubjpass nsubj:pass",
    Dependency.MODIFIER: "amod advmod compound nummod nn poss nmod:poss",
    Dependency.OTHER: "nmod obl iobj dative appos flat acl relcl advcl xcomp ccomp csubj npadvmod oprd",
    Dependency.CASE: "case",
    Dependency.PREPOSITION: "prep agent",
    Dependency.PREPOSITIONAL: "pobj",
    Dependency.CONJUNCT: "conj",
    Dependency.CONJUNCTION: "cc",
}
_BY_LABEL = {label: relation for relation, labels in _RELATIONS.items() for label in labels.split()}


def relation_of(label: str) -> int:
    label = label.lower()
    without_subtype = label.partition(":")[0]
    return _BY_LABEL.get(label, _BY_LABEL.get(without_subtype, Dependency.IGNORED))
