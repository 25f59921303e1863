"""The tags of the common tag sets, as word classes."""

import re
from functools import lru_cache

from wordcompany.text.word_classes import WordClass

# Universal, Penn, CLAWS 5 and 7, STTS, and TreeTagger's English and French. The first match wins.
_TAGS = {
    WordClass.PROPN: r"PROPN|NNPS?|NP[S0-2]?|NP[DM][12]|NE|NAM",
    WordClass.NOUN: r"NOUN|SUBST|NN\w*|ND1|NOM|NA?",
    WordClass.PARTICIPLE: r"V[BV][GN]K?|VVPP",
    WordClass.AUX: r"AUX|MD|VM\w*|VA(?:FIN|IMP|INF|PP)",
    WordClass.VERB: r"VERB?|V[BDHV]\w*|V",
    WordClass.ADJ: r"ADJ[AD]?|A|JJ\w*|JK|AJ[0CS]",
    WordClass.ADV: r"ADV|PWAV|PR?O?AV|RB[RS]?|AV0|R[AEGLRT]\w*",
    WordClass.ADP: r"ADP|PREP|IN|TO|PRP|PRF|I[FIOW]\d*|APPR(?:ART)?|APPO|APZR|KOKOM",
    WordClass.SCONJ: r"SCONJ|CJ[ST]|CS\w*|KOU[IS]",
    WordClass.CCONJ: r"C?CONJ|CCB?|CJC|KON",
    WordClass.SYM: r"SYM",
    WordClass.PUNCT: r"PUNCT|SPACE|_SP|SENT|HYPH|NFP|PU[LNQR]|Y\w\w+|-?[LR][RSC]B-?|\W+",
    WordClass.DET: r"DET|ART|[PW]?DT[0Q]?|AT[01]?|D[ABD]\w*|P(?:D|ID?|POS|REL|W)AT",
    WordClass.PRON: r"PRON|EX0?|PRP\$|P[NP]\w*\$?|WP\$?|DPS|APPGE|P(?:D|I|REL|W)S|PRO",
    WordClass.NUM: r"NUM|CARD|CD|CRD|ORD|M[CF]\w*",
    WordClass.PART: r"PART|PRT|POS|RPK?|AVP|TO0|GE|XX0?|PTK\w+",
    WordClass.INTJ: r"INTJ|UH|ITJ",
    WordClass.X: r"X+0?|F[OUW]|LS|WRB|ADD|AFX|GW|AVQ|UNC|ZZ\d|BCL|FM|XY|TRUNC",
}
# PRP is a pronoun in Penn and a preposition in CLAWS 5; MD is a modal in Penn and an ordinal in CLAWS 7;
# PRF is "of" in CLAWS 5 and a reflexive pronoun in STTS.
_PRONOUN = re.compile(r"i|me|you|ya|he|him|she|hers?|it|we|us|they|them|one|'s|'em|\w+sel(f|ves)|\w+rs|mine|his")
_ORDINAL = re.compile(r"first|second|third|next|last|\w+th|\d\w+")
_UNINFLECTED = re.compile(r"PROPN|NN[P01]?|NNPS|NP\w*|V[BV]P?|VV[BI0]|JJ|AJ0|RB|AV0|RR")


@lru_cache(maxsize=10_000)
def _read_tag(tag: str) -> tuple[WordClass, bool]:
    """Return a tag's word class, and whether the tag says that the form is its own lemma."""
    if tag[:1] != "-":  # in NN1-VVB or NN;VV the likelier is first, and in VER:pres the class
        tag = re.sub(r"^\|(?=\w)|(?<=\w)[-|/+;:,.].*", "", tag.upper())
    word_class = next((word_class for word_class, tags in _TAGS.items() if re.fullmatch(tags, tag)), WordClass.NONE)
    return word_class, bool(_UNINFLECTED.fullmatch(tag))


def read_tag(tag: str, form: str) -> tuple[WordClass, bool]:
    """Return the class of a word with this tag, and whether its form is its own lemma."""
    word_class, uninflected = _read_tag(tag)
    if (tag == "PRP" and _PRONOUN.fullmatch(form.lower())) or (tag == "PRF" and form.lower() not in ("of", "o'")):
        word_class = WordClass.PRON
    elif tag == "MD" and _ORDINAL.fullmatch(form.lower()):
        word_class = WordClass.NUM
    return word_class, uninflected


def is_known_tag(tag: str) -> bool:
    """Say whether a tag set has this tag. Only capitals count, so that the end of a name such as opt_in is no tag."""
    return tag == tag.upper() and _read_tag(tag)[0] != WordClass.NONE


def refined(tag: str, fine_tag: str, features: str) -> str:
    """Return one tag for all that a treebank says of a word, since universal tags have no participle."""
    if tag == "_":
        return fine_tag
    if tag == "VERB" and (_read_tag(fine_tag)[0] == WordClass.PARTICIPLE or re.search("VerbForm=(Part|Ger)", features)):
        return "VBN"
    return tag
