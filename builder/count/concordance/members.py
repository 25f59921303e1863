"""Turns a text into the members that hold it in a model."""

from collections.abc import Sequence
from typing import cast

from wordcompany.builder.count.concordance.pieces import Census, piece_members, take_census
from wordcompany.builder.count.concordance.places import place_members
from wordcompany.builder.count.concordance.readings import reading_members
from wordcompany.builder.count.concordance.sample import draw_sample
from wordcompany.builder.count.concordance.text import Text, whole_text
from wordcompany.builder.count.concordance.uses import index_uses
from wordcompany.builder.count.patterns.matching import Matches
from wordcompany.builder.read.corpus import Corpus
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array
from wordcompany.settings import Settings
from wordcompany.storage.members import Member
from wordcompany.storage.members.text import TERM_HEADS, USE_COUNTS, USES, WORD_ROWS


def keep_examples(
    corpus: Corpus,
    spelling: Spelling,
    lexicon: Lexicon,
    matches: Sequence[Stored[Matches]],
    settings: Settings,
    job: Job,
) -> dict[Member, Array]:
    text = whole_text(corpus, spelling, lexicon, matches, settings.language)
    if settings.examples != "all":
        return text_members(draw_sample(text, lexicon.row_frequencies, settings.examples, settings.seed, job), job)
    census = take_census(text, job)
    type_of_piece = census.keys[census.piece_order()] % len(text.types.words)
    return reading_members(spelling, type_of_piece, settings.language) | text_members(text, job, census)


def text_members(text: Text, job: Job, census: Census | None = None) -> dict[Member, Array]:
    """Return the members that hold a text. The longest are each a `LongArray`, which can only be written."""
    census = census or take_census(text, job)
    members = {
        **piece_members(text, census, job),
        **place_members(text, job),
        WORD_ROWS: text.word_rows,
        TERM_HEADS: census.term_heads,
        USE_COUNTS: census.use_counts,
        USES: index_uses(text, census, job),
    }
    return cast(dict[Member, Array], members)
