"""Hard-wrapped prose: telling it from a sentence or record a line, and joining its lines."""

import re
from itertools import pairwise

LINE_BREAK = "\x1e"
"""Marks where a line of print ended, inside a paragraph."""

# Every width, count and share in this file is a judgement, not tuned.
_SAMPLE_BYTES = 60_000
_NARROWEST, _WIDEST = 46, 102  # wrapped at 50 to 100 columns, lines end a little short
_LEAST_LINES = 3
_NEAR = 0.8
"""A line that, with the next word, reaches this share of the width was broken by the wrapping."""
_OVERRUN = 1.5  # times the width: a longer line was never wrapped
SENTENCE_END = re.compile(r"""[.!?…。！？؟।]["'”’»«)\]_*]*$""")
_STOP = re.compile(r"""[.!?…؟।]["'”’»«)\]_*]*(?:\s|$)""")
_OPENING = "\"'“‘„«»([_*> \t"
_ITEM = re.compile(r"\s*(?:[-*•]|\d+[.)])\s")
_LONGEST_PARAGRAPH = 40  # lines, on average
_WORD = re.compile(r"\w+")
_ONLY_WORDS = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "-" else 32 for byte in range(256))
_SURE_LEANING = 3  # a lone "to-day" beside "today" does not show that a text divides its words
_AFTER_SUSPENDED_HYPHEN = ("and ", "or ", "und ", "oder ")  # pre- and post-war


def unwrapped(text: bytes, width: int) -> bytes:
    """Put each paragraph of wrapped text on one line. Headings, lists and verse keep their lines."""
    lines = [line.rstrip() for line in text.decode().split("\n")]
    blank_count = lines.count("")
    has_blanks = blank_count * _LONGEST_PARAGRAPH > len(lines) and "" in lines[1:-1]
    indents = 0 if has_blanks else sum(line[:1].isspace() for line in lines)
    indents_open_paragraphs = 0 < indents < 0.7 * (len(lines) - blank_count)
    near, too_long = _NEAR * width, _OVERRUN * width
    # Where nothing marks a paragraph, only the room left after a sentence tells.
    after_sentence = near if has_blanks or indents * _LONGEST_PARAGRAPH > len(lines) else width
    pieces = [lines[0]]
    for line, following in pairwise(lines):
        words, length = following.lstrip(), len(line)
        if not words or not 0 < length < too_long or (indents_open_paragraphs and following[0].isspace()):
            runs_on = False
        elif length > near and line[-1].isalpha():  # most lines
            runs_on = True
        else:
            reach = length + 1 + len(words.partition(" ")[0])
            if SENTENCE_END.search(line[-5:]):
                runs_on = reach > after_sentence and not _ITEM.match(words)
            else:
                runs_on = reach > near or (reach > width / 2 and words[0].islower())
        pieces += (LINE_BREAK, words) if runs_on else ("\n", following)
    return mended("".join(pieces)).encode()


def wrap_width(text: bytes) -> int | None:
    """Return the width near which most lines end in mid-sentence, or None if the text is not wrapped."""
    start = max(0, (len(text) - _SAMPLE_BYTES) // 2)  # a book's first pages are not prose
    sample = text[start : start + _SAMPLE_BYTES]
    if sample.count(b"\n") < _LEAST_LINES:
        return None
    prose = sample.decode(errors="ignore")
    lines = [line.rstrip() for line in prose.split("\n")]
    inner_lines = [(line, following.lstrip(_OPENING)) for line, following in pairwise(lines) if line and following]
    widths = sorted(len(line) for line, _ in inner_lines)
    if len(inner_lines) < _LEAST_LINES:
        return None
    usual_width = widths[len(widths) * 17 // 20]  # a few lines may overrun, such as those with an address
    width = max(each for each in widths[: len(widths) * 49 // 50 + 1] if each <= 1.08 * usual_width)
    if not _NARROWEST <= width <= _WIDEST:
        return None
    full_lines = [(line, following) for line, following in inner_lines if _NEAR * width < len(line) <= width]
    continuations = [following for line, following in full_lines if not SENTENCE_END.search(line[-5:])]
    lower_case_starts = sum(following[:1].isalpha() and not following[0].isupper() for following in continuations)
    most_are_full = len(full_lines) > 0.5 * len(inner_lines)
    sentences_run_on = (
        len(continuations) >= _LEAST_LINES
        and len(continuations) > 0.6 * len(full_lines)
        and lower_case_starts > 0.3 * len(continuations)
    )
    has_sentences = 20 * len(_STOP.findall(prose)) > len(inner_lines)
    few_overrun = sum(len(line) for line in lines if len(line) > _OVERRUN * width) < 0.2 * len(prose)
    return width if most_are_full and sentences_run_on and has_sentences and few_overrun else None


def mended(text: str, printed: bool = False) -> str:
    """Turn each LINE_BREAK into a space, or into nothing inside a word.

    Print divides words, and editors only break compounds, whose hyphens must stay. How the text
    writes the same words elsewhere tells which it is. `printed` decides where nothing does.
    """
    parts = text.replace(f"¬{LINE_BREAK}", "").replace(f"\xad{LINE_BREAK}", "").split(f"-{LINE_BREAK}")
    if len(parts) == 1:
        return parts[0].replace(LINE_BREAK, " ")
    halves = [(_last_word(before), _first_word(after)) for before, after in pairwise(parts)]
    words = set("--".join(parts).lower().encode(errors="replace").translate(_ONLY_WORDS).split())
    leanings = [_leaning(start, end, words) for start, end in halves]
    divides = sum(leanings) > 0 or (printed and sum(leanings) == 0)
    is_sure = printed or sum(leanings) >= _SURE_LEANING
    pieces = [parts[0]]
    for (start, end), leaning, part in zip(halves, leanings, parts[1:], strict=True):
        if not start or not end or (leaning <= 0 and part.startswith(_AFTER_SUSPENDED_HYPHEN)):  # a dash
            joint = "- "
        else:
            is_one_word = leaning > 0 or (leaning == 0 and (is_sure or start.lower().encode() not in words))
            joint = "" if divides and is_one_word and start.isalpha() and end[0].islower() else "-"
        pieces += joint, part
    return "".join(pieces).replace(LINE_BREAK, " ")


def _first_word(text: str) -> str:
    return word[0] if (word := _WORD.match(text)) else ""


def _last_word(text: str) -> str:
    ending_backwards = text[:-50:-1]
    return _first_word(ending_backwards)[::-1]


def _leaning(start: str, end: str, words: set[bytes]) -> int:
    """Return 1 if the halves make one word, -1 if they make a compound, and 0 if the text does not say."""

    def occurs(word: str) -> bool:
        return word.lower().encode() in words

    if occurs(f"{start}-{end}"):
        return -1
    if occurs(start + end):
        return 1
    both_are_words = occurs(start) and occurs(end) and len(end) > 2
    return -1 if both_are_words else 0
