"""Every input format becomes the same stream of ids. A reader cuts a file into chunks for the workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from operator import call

import numpy as np

from wordcompany.builder.read.annotation import as_tokens
from wordcompany.builder.read.blocks import Chunk, Passage, evened
from wordcompany.builder.read.inputs.files import Source, within_reach
from wordcompany.builder.read.passages import read_passages
from wordcompany.builder.read.provenance import NO_RECORD, UNNUMBERED, Origin, TracedChunk
from wordcompany.builder.read.refusals import unless_broken, with_other_encoding
from wordcompany.builder.read.tagged import bnc, columns, word_tag
from wordcompany.builder.read.tagged.attributes import DOCUMENT_ELEMENTS
from wordcompany.builder.read.tagged.identifiers import read_marking_identifiers
from wordcompany.builder.read.tagged.spacy_annotation import annotate, short_texts
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import SettingsError
from wordcompany.settings import CountSettings
from wordcompany.text.files import EncodingError
from wordcompany.text.tokeniser import FILE, Element, Tokens, tokenise

_ANNOTATED: dict[str, Callable[[Source, CountSettings], Iterable[Chunk]]] = {
    "conllu": columns.read_conllu,
    "vertical": columns.read_vertical,
    "tagged": word_tag.read_word_tag,
    "bnc": bnc.read_bnc,
}


def read_chunks(sources: Sequence[Source], settings: CountSettings, job: Job) -> Iterator[Chunk]:
    try:
        yield from _annotated_chunks([source for source in sources if source.format in _ANNOTATED], settings, job)
        yield from _raw_chunks([source for source in sources if source.format not in _ANNOTATED], settings, job)
    except EncodingError as error:
        raise with_other_encoding(error, sources, settings) from None


def _annotated_chunks(sources: Sequence[Source], settings: CountSettings, job: Job) -> Iterator[Chunk]:
    if sources and settings.spacy_model:
        raise SettingsError("--annotate takes raw text, and this input has tags already")
    for source in within_reach(sources):
        file_chunks = unless_broken(source, partial(_ANNOTATED[source.format], source, settings), settings, job, call)
        ending: list[Chunk] = [_end_of_file]
        for chunk in chain((_marking_identifiers(each, settings) for each in file_chunks), ending):
            yield (
                TracedChunk(chunk, [Origin(source.name, UNNUMBERED, 0, (), source.fields)])
                if settings.examples
                else chunk
            )


def _end_of_file() -> Tokens:
    """Return the token that ends an annotated file, and with it any document that the file left open."""
    return as_tokens(np.array([FILE]), [])._replace(elements=tuple(Element(1, name, {}) for name in DOCUMENT_ELEMENTS))


def _marking_identifiers(chunk: Chunk, settings: CountSettings) -> Chunk:
    return chunk if settings.keep_identifiers else partial(read_marking_identifiers, chunk)


def _annotate(text: bytes, settings: CountSettings) -> Tokens:
    return _marking_identifiers(partial(annotate, text, settings), settings)()


def _raw_chunks(sources: Sequence[Source], settings: CountSettings, job: Job) -> Iterator[Chunk]:
    cut_into_chunks, read = (short_texts, _annotate) if settings.spacy_model else (evened, tokenise)
    passages = read_passages(sources, settings, job)
    if not settings.examples:
        yield from (partial(read, text, settings) for text in cut_into_chunks(passage.text for passage in passages))
        return
    origins: list[Origin] = []
    for text, following in pairwise(chain(cut_into_chunks(_texts_noting_origins(passages, origins)), [b""])):
        # The spacing after a chunk's last token may run on into the next chunk.
        spacing = following[: len(following) - len(following.lstrip())]
        yield TracedChunk(partial(read, text, settings), origins.copy(), text + spacing)
        origins.clear()


def _texts_noting_origins(passages: Iterable[Passage], origins: list[Origin]) -> Iterator[bytes]:
    """Yield the text of each passage, after appending its origin to `origins`."""
    for source, text, first_record, fields in passages:
        origins.append(Origin(source.name, first_record or NO_RECORD, text.count(0), fields, source.fields))
        yield text
