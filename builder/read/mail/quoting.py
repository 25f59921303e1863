"""Tells what the writer of a message wrote from the mail that it quotes or forwards."""

import re
from collections.abc import Sequence
from itertools import takewhile

lazy from selectolax.lexbor import LexborHTMLParser, LexborNode

# A line such as ">5 km" may be the writer's, and mailboxes store "From " as ">From ".
_SURELY_QUOTED = re.compile(r" {0,4}>(?!From |[\d=])")
_QUOTED_ELEMENTS = 'blockquote[type="cite" i], blockquote.gmail_quote, .yahoo_quoted, .protonmail_quote'

# An attribution is a line such as "On 4 January 2027, Ann wrote:".
_WROTE = re.compile(
    r"(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|skrev|kirjoitti|napisał|napsal|пишет"
    r"|(?:на)?писал|写道)"
)
_DATE_OPENING = re.compile(r"\s*(?:On|At|Am|Le|El|Il|Em|Op|Den|Dne|W dniu|In article|In message) ")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w|<\S+ at \S+>")
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\d[./-]\d\d?[./-]\d\d|\d:\d\d")
_NAME_WROTE = re.compile(r"\s*(?!As )(?:\S+ ){1,3}(?:wrote|writes|schrieb|a écrit) ?:")
_LONGEST_ATTRIBUTION = 250  # characters; a judgement

# Outlook and others put a rule or a few headers above the earlier message, and do not mark its lines.
_EARLIER_MESSAGE = re.compile(
    r"\s*(?:-{2,} ?(?:Original Message|Forwarded (?:message|by)|Ursprüngliche Nachricht|Original-?Nachricht"
    r"|Weitergeleitete Nachricht|Message (?:d.origine|original|transféré)|Mensaje (?:original|reenviado)"
    r"|Messaggio (?:originale|inoltrato)|Mensagem (?:original|encaminhada)|Oorspronkelijk bericht)\b.*--"
    r"|Begin forwarded message:|Anfang der weitergeleiteten Nachricht:)",
    re.IGNORECASE,
)
_FIELD_NAMES = {
    "sender": "From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人",
    "subject": "Subject|Betreff|Objet|Asunto|Oggetto|Assunto|Onderwerp|Ämne|Emne|Temat|Тема|主题|件名",
    "sent": "Sent|Gesendet|Envoyé|Enviad[oa](?: el| em)?|Inviato|Verzonden|Skickat|Sendt|Wysłano|Отправлено|发送时间",
    "other": "Date|To|B?cc|Reply-To|Datum|An|À|Fecha|Para|Data|A|Aan|Till|Til|Do|Кому|收件人|送信日時|宛先",
}
_FIELD = re.compile(
    r"\s*\*?(?:" + "|".join(f"(?P<{field}>{names})" for field, names in _FIELD_NAMES.items()) + r")\s?[:：]",
    re.IGNORECASE,
)
_HEADER_LINES, _LEAST_FIELDS = 12, 3  # judgements


def own_lines(lines: Sequence[str]) -> list[str]:
    """Return the lines that the writer wrote above, between and below quotations. A blank line stands for each."""
    quoted = _quoted(lines)
    last_quoted = max((place for place, is_quoted in enumerate(quoted) if is_quoted), default=-1)
    own: list[str] = []
    for place, line in enumerate(lines):
        if quoted[place]:
            if place and not quoted[place - 1]:
                _drop_introduction(own)
                own.append("")
        elif _EARLIER_MESSAGE.match(line) or _starts_headers(lines[place : place + _HEADER_LINES], own):
            if (end := _marked_quotation(lines, quoted, place)) is None:
                break  # nothing shows where the earlier message ends
            quoted[place:end] = [True] * (end - place)
            own.append("")
        elif place > last_quoted and _is_full_attribution(attribution := _attribution([*own[-1:], line])):
            del own[len(own) + 1 - len(attribution) :]
            if any(map(str.strip, own)):  # otherwise the reply is still to come
                break
        else:
            own.append(line)
    return own


def _quoted(lines: Sequence[str]) -> list[bool]:
    sure = [False, *(bool(_SURELY_QUOTED.match(line)) for line in lines), False]
    return [
        sure[place + 1] or (line.startswith(">") and (sure[place] or sure[place + 2]))
        for place, line in enumerate(lines)
    ]


def _starts_headers(lines: Sequence[str], above: Sequence[str]) -> bool:
    """Say whether the lines start with an earlier message's headers. A journey or a memo has From and To as well."""
    if not (first := _FIELD.match(lines[0])):
        return False
    matches = map(_FIELD.match, lines)
    # Below a sender, a long list of recipients may wrap. Any other opening is less sure, and must run on unbroken.
    fields = [field for field in (matches if first["sender"] else takewhile(bool, matches)) if field]
    senders = [field.string for field in fields if field["sender"]]
    if not senders or len(fields) < _LEAST_FIELDS:
        return False
    if _ADDRESS.search(senders[0]) or any(field["sent"] for field in fields):
        return True
    return any(field["subject"] for field in fields) and any(map(str.strip, above))


def _marked_quotation(lines: Sequence[str], quoted: Sequence[bool], start: int) -> int | None:
    """Return where the body below a rule or headers starts, if its lines are marked as quoted."""
    for place in range(start + 1, len(lines)):
        if quoted[place]:
            return place
        line = lines[place]
        if line.strip() and not _FIELD.match(line) and not lines[place - 1].strip():
            break
    return None


def _drop_introduction(own: list[str]) -> None:
    while own and not own[-1].strip():
        own.pop()
    del own[len(own) - len(_attribution(own[-2:])) :]


def _attribution(lines: Sequence[str]) -> Sequence[str]:
    """Return those of the last two lines that say who wrote the quotation below."""
    if not lines or not lines[-1].rstrip().endswith((":", "：")):
        return []
    first, last = lines[0], lines[-1]
    opens = _DATE_OPENING.match(first) and _DATE.search(first) and not first.rstrip().endswith((".", "!", "?"))
    is_wrapped = (opens and not _DATE_OPENING.match(last)) or first.rstrip().endswith("<") or _WROTE.match(last)
    lines = lines if is_wrapped else [last]
    text = " ".join(lines)
    if len(text) > _LONGEST_ATTRIBUTION:
        return []
    signs = sum(bool(sign.search(text)) for sign in (_WROTE, _ADDRESS, _DATE))
    return lines if signs >= 2 or _NAME_WROTE.fullmatch(text.rstrip()) else []


def _is_full_attribution(lines: Sequence[str]) -> bool:
    """Say whether an attribution is beyond doubt, even with no marked quotation below it."""
    text = " ".join(lines)
    return bool(lines) and all(sign.search(text) for sign in (_WROTE, _ADDRESS, _DATE))


def with_quotations_marked(html: str) -> str:
    """Replace each quotation in HTML with a quoted line, so that the rules for plain text apply to its prose."""
    if not re.search("<blockquote|_quote|<pre", html, re.IGNORECASE):
        return html
    page = LexborHTMLParser(html)
    introduced = [node for node in page.css("blockquote") if _attribution([_text_before(node)])]
    for node in (*page.css(_QUOTED_ELEMENTS), *introduced):
        node.attrs["data-quoted"] = ""
    for node in reversed(page.css("[data-quoted]")):  # the inner ones go first
        node.inner_html = "<p>&gt;</p>"
    for node in reversed(page.css("pre")):  # in mail this is typed text, and no listing of code
        node.inner_html = "<div>" + (node.inner_html or "").replace("\n", "<br>") + "</div>"
        node.unwrap()
    return page.html or ""


def _text_before(node: LexborNode) -> str:
    before = node.prev
    while before is not None and before.tag != "blockquote":
        if text := (before.text() or "").strip():
            return text
        before = before.prev
    return ""
