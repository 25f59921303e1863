"""From chunks of text to the words that get rows: this stage's steps, in order."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from wordcompany.builder.read.blocks import Chunk
from wordcompany.builder.read.corpus import Corpus, gather
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.homographs import with_homographs_apart
from wordcompany.builder.words.lexicon import Lexicon, choose_words
from wordcompany.builder.words.readings import choose_classifier, require_classes
from wordcompany.builder.words.row_members import key_term_members, row_members
from wordcompany.builder.words.spelling import Spelling, spell
from wordcompany.builder.words.terms.fresh_uses import count_fresh_uses
from wordcompany.builder.words.terms.rows import add_terms
from wordcompany.builder.words.whole_names import join_names
from wordcompany.numeric.kernel import Array
from wordcompany.settings import Settings
from wordcompany.storage.members import Member
from wordcompany.storage.members.text import kept_fields
from wordcompany.text.noun_phrases import is_head_first


class Words(NamedTuple):
    corpus: Corpus
    spelling: Spelling
    lexicon: Lexicon
    members: dict[Member, Array]


def find_words(chunks: Iterable[Chunk], settings: Settings, job: Job) -> Words:
    corpus = gather(
        chunks, choose_classifier(settings), job, holds_gil=bool(settings.spacy_model), kept=kept_fields(settings)
    )
    if settings.names == "whole":
        corpus = join_names(corpus, job)
    spelling = spell(corpus, settings, job)
    if not spelling.has_classes and spelling.is_word.any():
        require_classes(settings, job)
    if spelling.has_classes and settings.lemmas == "auto" and not spelling.by_class:
        spelling = with_homographs_apart(corpus, spelling, settings.min_count)
    lexicon = choose_words(corpus, spelling, settings)
    if settings.phrases == "none":
        return Words(corpus, spelling, lexicon, row_members(corpus, spelling, lexicon, {}, settings))
    corpus, lexicon, terms = add_terms(corpus, spelling, lexicon, settings, job)
    uses, members = job.both(
        partial(count_fresh_uses, corpus, spelling, lexicon, is_head_first(settings.language), job),
        partial(row_members, corpus, spelling, lexicon, terms.by_row, settings),
    )
    return Words(corpus, spelling, lexicon, members | key_term_members(uses, terms.abbreviations))
