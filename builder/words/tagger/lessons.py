"""Tagged sentences as streams of tokens: their own, or those that our tokeniser makes of the same text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordcompany.builder.words.tagger.sentences import Sentence, Word
from wordcompany.numeric.kernel import Array
from wordcompany.settings import CountSettings
from wordcompany.text.string_table import StringTable, unpack_strings
from wordcompany.text.tokeniser import FIRST_TOKEN, LINE, tokenise
from wordcompany.text.word_classes import WordClass

_OPEN = {WordClass.NOUN, WordClass.PROPN, WordClass.VERB, WordClass.PARTICIPLE, WordClass.ADJ}
_BEFORE_NOUN = (WordClass.DET, WordClass.ADJ, WordClass.NOUN)
_FULL_STOP = Word(".", WordClass.PUNCT, ".")


class Lesson(NamedTuple):
    """A stream of tokens with the class of each."""

    ids: Array
    types: Array
    classes: Array


def as_given(sentences: Iterable[Sentence]) -> Lesson:
    """Make a lesson of the tokens that the sentences came with."""
    words = [word for sentence in sentences for word in (*sentence, Word("", WordClass.NONE, ""))]
    table = StringTable(reserved=FIRST_TOKEN)
    ids = table.add_strings(word.form for word in words)
    ids[ids == 0] = LINE
    return Lesson(ids, table.lines(), np.array([word.word_class for word in words], np.uint8))


def as_tokenised(sentences: Sequence[Sentence], language: str) -> Lesson:
    """Make a lesson of the tokens that our tokeniser finds in the sentences' text."""
    words = [word for sentence in sentences for word in (*_spelled_out(sentence), Word("", WordClass.NONE, "\n"))]
    text = "".join(word.written for word in words)
    word_at = np.repeat(np.arange(len(words)), [len(word.written) for word in words]).tolist()
    tokens = tokenise(text.encode(), CountSettings(language=language, keep_identifiers=True))
    spellings = unpack_strings(tokens.types)
    classes, end = [], 0
    for number in tokens.ids.tolist():
        token = spellings[number]
        start = text.index(token, end)
        end = start + len(token)
        classes.append(_class_of(token, words[word_at[start] : word_at[end - 1] + 1]) if token else WordClass.NONE)
    return Lesson(tokens.ids, tokens.types, np.array(classes, np.uint8))


def _spelled_out(sentence: Sentence) -> Sentence:
    """Give each word of a contraction its own letters where it has them, as in dog's."""
    words = list(sentence)
    for index in range(1, len(words)):
        host, word = words[index - 1], words[index]
        if not word.written and host.written.startswith(host.form + word.form):
            words[index - 1] = host._replace(written=host.form)
            words[index] = word._replace(written=host.written.removeprefix(host.form))
    return words


def _class_of(token: str, covered: Sentence) -> WordClass:
    """A hyphenated word has the class of its last open word, and a contraction that of its first word."""
    if not any(map(str.isalnum, token)) and any(map(str.isalnum, covered[0].form)) and len(covered[0].form) > 2:
        return WordClass.PUNCT  # as the slash in a web address
    if "-" in token:
        return next((word.word_class for word in reversed(covered) if word.word_class in _OPEN), covered[0].word_class)
    return covered[0].word_class


def short_clauses(sentence: Sentence) -> Iterator[Sentence]:
    """Yield clauses such as "The pipe leaks." and "cats chase mice", cut out of a sentence.

    Treebanks have few of these, and many short strings of nouns.
    """
    classes = [word.word_class for word in sentence]
    for verb in range(1, len(sentence)):
        if classes[verb - 1 : verb + 1] != [WordClass.NOUN, WordClass.VERB]:
            continue
        start, end = verb - 1, verb + 1
        while start and classes[start] != WordClass.DET and classes[start - 1] in _BEFORE_NOUN:
            start -= 1
        if start and classes[start - 1] == WordClass.ADP:  # that noun need not agree with the verb
            continue
        while end < len(sentence) and classes[end] in _BEFORE_NOUN:
            end += 1
        clauses = [sentence[start : verb + 1]]
        if classes[end - 1] == WordClass.NOUN:
            clauses += [sentence[start:end], [sentence[verb - 1], sentence[verb], sentence[end - 1]]]
        for clause in clauses:
            first, *later_words = (word._replace(written=f"{word.form} ") for word in clause)
            yield [first, *later_words]
            yield [first._replace(written=first.written[0].upper() + first.written[1:]), *later_words, _FULL_STOP]
