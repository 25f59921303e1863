"""Lemmas of nouns and verbs against a treebank's, beside simplemma alone: python benchmarks/lemmas.py TREEBANK...

A file's name starts with its language's code. Classes come from our tagger, not from the treebank. Case is ignored.
"""

import lzma
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import simplemma

from wordcompany.builder.read.corpus import gather
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.readings import choose_classifier
from wordcompany.builder.words.spelling import spell
from wordcompany.settings import Settings
from wordcompany.text.string_table import pick_strings
from wordcompany.text.tokeniser import tokenise


def score(path: Path) -> Counter[tuple[str, str, str, str]]:
    language = path.name[:2]
    lines = [line.split("\t") for line in lzma.decompress(path.read_bytes()).decode().split("\n")]
    lines = [cells for cells in lines if cells[0].isdigit() or not cells[0]]
    text = "".join(cells[1].replace(" ", "_") + " " if cells[0] else "\n" for cells in lines)
    settings, job = Settings(language=language, tokens="whitespace", stopwords="none"), Job()
    corpus = gather([lambda: tokenise(text.encode(), settings)], choose_classifier(settings), job)
    spelling = spell(corpus, settings, job)
    ids = np.concatenate([part.load().ids for part in corpus.parts])
    ours = pick_strings(spelling.strings.lines(), spelling.lemmas[ids[spelling.is_word[ids]]])
    right, mistakes = Counter[tuple[str, str]](), Counter[tuple[str, str, str, str]]()
    for (_, form, lemma, tag, *_), our_lemma in zip((cells for cells in lines if cells[0]), ours, strict=True):
        if tag in ("NOUN", "VERB"):
            gold = lemma.lower().split("|")
            for kind in (tag, "both"):
                right[kind, "all"] += 1
                right[kind, "ours"] += our_lemma.lower() in gold
                right[kind, "simplemma"] += simplemma.lemmatize(form, language).lower() in gold
            mistakes[form, tag, lemma, our_lemma] += our_lemma.lower() not in gold
    for kind in ("NOUN", "VERB", "both"):
        shares = (f"{who} {right[kind, who] / right[kind, 'all']:.1%}" for who in ("ours", "simplemma"))
        print(path.name, kind, *shares, sep="\t")
    return mistakes


if __name__ == "__main__":
    for name in sys.argv[1:]:
        score(Path(name))
