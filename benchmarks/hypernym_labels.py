"""WordNet's hypernyms, as the labels for fitting the weights of matches and of the is-a formulas."""

from collections import Counter, defaultdict
from functools import cache

import wordnet

from wordcompany.evaluation import AnswerKey, read_dataset

DESCRIPTION = "WordNet's nouns, without the test sets' words as hyponyms"
# Hypernyms that say nothing are left out: the top levels (entity, abstraction, object), and these words.
TOP_LEVELS = 3
EMPTY_WORDS = {
    "unit",
    "whole",
    "being",
    "animate thing",
    "living thing",
    "soul",
    "someone",
    "somebody",
    "individual",
    "mortal",
}


class Gold:
    """Each word's hypernyms in WordNet, and the words of the test sets, which no fit may see."""

    def __init__(self, folder, sets):
        every = wordnet.synsets(folder)

        @cache
        def depth(key):
            return 1 + min(map(depth, every[key].broader), default=-1)

        @cache
        def ancestors(key):
            return frozenset(every[key].broader).union(*map(ancestors, every[key].broader))

        self.above, self.senses = defaultdict(set), Counter()
        for key, synset in every.items():
            keys = [each for each in ancestors(key) if depth(each) >= TOP_LEVELS] if synset.part == "n" else []
            above = {word.lower() for each in keys for word in every[each].words} - EMPTY_WORDS
            for word in map(str.lower, synset.words):
                self.above[word] |= above - {word}
                self.senses[word] += synset.part == "n"
        self.above = dict(self.above)
        self.keys, self.in_pair_sets, self.unseen = {}, set(), set()
        for path in (path for kind in ("discovery", "hypernymy", "detection") for path in (sets / kind).iterdir()):
            if isinstance(found := read_dataset(path), AnswerKey):
                self.keys[found.name] = found.answers
                self.unseen |= set(found.answers)
            else:
                self.in_pair_sets |= {word.removesuffix("_n") for item in found.items for word in item.words}
        self.unseen |= self.in_pair_sets
