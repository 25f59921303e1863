"""What becomes of a file that cannot be read: the build stops with its name, or skips it and says so."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from wordcompany.builder.read.inputs.files import Source, within_reach
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import InputError
from wordcompany.settings import CountSettings
from wordcompany.text.decoding import encoding_of
from wordcompany.text.files import EncodingError, display_name, is_utf8

_HELD_PIECES = 4  # a file of no more pieces is read only once; a judgement, not tuned
_OWN_ENCODING = ("pdf", "docx", "epub", "parquet", "tei", "html", "mail")
_SEARCHED_FILES, _SEARCHED_BYTES = 2_000, 1 << 20  # judgements that keep the search for another encoding short


def unless_broken[Piece](
    source: Source,
    read: Callable[[], Iterable[Piece]],
    settings: CountSettings,
    job: Job,
    check: Callable[[Piece], object] = lambda piece: None,
) -> Iterator[Piece]:
    """Yield the pieces of a file. With --skip-broken it counts whole or not at all, so a long one is read twice."""
    if not settings.skip_broken or source.pipe or source.records:
        yield from read()
        return
    try:
        pieces = iter(read())
        held = list(islice(pieces, _HELD_PIECES + 1))
        for part in (held, pieces):
            for piece in part:
                check(piece)
    except InputError as error:
        note_skipped([str(error)], job)
    else:
        yield from held if len(held) <= _HELD_PIECES else read()


def note_skipped(faults: Iterable[str], job: Job) -> None:
    for fault in faults:
        job.note(f"Skipped as broken: {fault}")


def with_other_encoding(error: EncodingError, sources: Sequence[Source], settings: CountSettings) -> InputError:
    """Return the error to show for a wrong encoding. Where files differ in encoding, advice that suits one would garble
    another, so the message names both.
    """
    needs_utf8 = settings.encoding.startswith("utf-8")
    texts = (source for source in sources if source.format not in _OWN_ENCODING)
    for source in within_reach(islice(texts, _SEARCHED_FILES)):
        name = display_name(source.location)
        if source.pipe or name == error.name:
            continue
        with suppress(InputError), source.open() as file:
            start = file.read(_SEARCHED_BYTES)
            is_marked = bool(encoding_of(start, encoding=""))  # then it is read rightly under any --encoding
            if not is_marked and not start.isascii() and is_utf8(start) == needs_utf8:
                other = f"{name} is {'' if needs_utf8 else 'not '}UTF-8"
                return InputError(f"{error.fault}, but {other}; no --encoding suits both, so save all files as UTF-8")
    return error
