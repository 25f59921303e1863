"""How often a link that the sketch grammar finds from our tagger's classes is in a treebank's tree.

Each TREEBANK is CoNLL-U, named like en_ewt-test.conllu.xz. A passive's subject is an object, as in a parsed sketch.
The second column also accepts two things that the trees say otherwise: that a name's first word modifies its
last (flat), and that a noun is the subject or object of its relative clause. Recall counts the trees' links
whose dependent is a noun, name, adjective, adverb or verb.
"""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from wordcompany.builder.words.tagger import load_tagger
from wordcompany.relations.grammar import find_links, roles_of
from wordcompany.relations.grammar.links import CONJUNCT, MODIFIER, OBJECT, PREPOSITIONAL, SUBJECT
from wordcompany.text.files import read_text
from wordcompany.text.string_table import StringTable, pack_strings
from wordcompany.text.tokeniser import FIRST_TOKEN

NAMES = {MODIFIER: "modifier", OBJECT: "object", SUBJECT: "subject", PREPOSITIONAL: "prepositional", CONJUNCT: "and/or"}
BY_LABEL = {"amod": MODIFIER, "compound": MODIFIER, "advmod": MODIFIER, "obj": OBJECT, "nsubj:pass": OBJECT}
BY_LABEL |= {"nsubj": SUBJECT, "nmod": PREPOSITIONAL, "obl": PREPOSITIONAL, "conj": CONJUNCT}
BY_LABEL |= {"nmod:poss": None, "compound:prt": None}
OPEN_TAGS = ("NOUN", "PROPN", "ADJ", "ADV", "VERB")


class Token(NamedTuple):
    form: str = ""
    tag: str = ""
    head: int = -1
    label: str = ""

    @property
    def relation(self) -> int | None:
        return BY_LABEL.get(self.label, BY_LABEL.get(self.label.partition(":")[0]))


def read_trees(path: Path) -> list[Token]:
    """Read a treebank's tokens. An empty token ends each sentence, and heads are places in the list."""
    tokens: list[Token] = []
    start = 0
    for cells in (line.split("\t") for line in read_text(path).split("\n")):
        if cells[0].isdecimal():
            tokens.append(Token(cells[1], cells[3], start + int(cells[6]) - 1 if cells[6] != "0" else -1, cells[7]))
        elif not cells[0]:
            tokens.append(Token())
            start = len(tokens)
    return tokens


def is_in_tree(tokens: list[Token], relation: int, head: int, dependent: int) -> bool:
    """Later items of a list all hang on the first."""
    heads = (head, tokens[head].head) if relation == CONJUNCT else (head,)
    return tokens[dependent].relation == relation and tokens[dependent].head in heads


def is_said_otherwise(tokens: list[Token], relation: int, head: int, dependent: int) -> bool:
    label = {MODIFIER: "flat", SUBJECT: "acl:relcl", OBJECT: "acl:relcl"}.get(relation)
    return bool(label) and tokens[head].head == dependent and tokens[head].label.startswith(label)


@click.command(help=__doc__)
@click.argument("treebanks", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(treebanks: tuple[Path, ...]) -> None:
    print("| Treebank | Relation | Links | Precision | With names and relatives | Recall |\n|---|---|---|---|---|---|")
    for path in treebanks:
        tokens, language, table = read_trees(path), path.name[:2], StringTable(reserved=FIRST_TOKEN)
        forms = [token.form for token in tokens]
        classes = load_tagger("auto", language).tag(table.add_strings(forms), table.lines())
        links = find_links(roles_of(pack_strings(forms), classes, language), language)
        in_trees = Counter(token.relation for token in tokens if token.tag in OPEN_TAGS)
        for relation, name in NAMES.items():
            relation_links = links[links[:, 0] == relation, :3].tolist()
            right = np.array([is_in_tree(tokens, *link) for link in relation_links])
            accepted = right | [is_said_otherwise(tokens, *link) for link in relation_links]
            shares = (right.mean(), accepted.mean(), right.sum() / in_trees[relation])
            print(
                f"| {path.name} | {name} | {len(relation_links):,} | {' | '.join(f'{share:.1%}' for share in shares)} |"
            )


if __name__ == "__main__":
    main()
