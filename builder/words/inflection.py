"""How words inflect and contract, for the cases in which a dictionary with no word classes goes wrong."""

from typing import NamedTuple


class Inflection(NamedTuple):
    """The endings and irregular forms of one part of speech in one language."""

    endings: dict[str, list[str]]
    """What an ending may stand for in the lemma. Only the longest ending that fits is tried."""
    irregular: dict[str, str]
    infinitives: tuple[str, ...] = ()
    """The dictionary's lemma is trusted over any ending if it ends in one of these."""

    def candidates(self, form: str) -> list[str]:
        """Return the lemmas that a form may have, to judge by its ending."""
        for cut in range(max(len(form) - _LONGEST_ENDING, 0), len(form)):
            if (replacements := self.endings.get(form[cut:])) is not None:
                return [form[:cut] + each for each in replacements if cut + len(each) >= _SHORTEST_LEMMA]
        return []


_LONGEST_ENDING, _SHORTEST_LEMMA = 6, 3


def _inflection(endings: str, irregular: str = "", infinitives: tuple[str, ...] = ()) -> Inflection:
    """Entries are written ies>y,ie. An ending with no > is no inflection, and a form with none is its own lemma."""
    split = (entry.partition(">") for entry in endings.split())
    forms = (entry.partition(">") for entry in irregular.split())
    return Inflection(
        {ending: lemmas.split(",") if arrow else [] for ending, arrow, lemmas in split},
        {form: lemma or form for form, _, lemma in forms},
        infinitives,
    )


_ENGLISH_S = "s> ss ies>y,ie ses>se,s xes>x,xe zes>ze,z ches>ch,che shes>sh oes>o,oe"
_ENGLISH_DOUBLES = " ".join(f"{c}{c}{ending}>{c}{c},{c}" for c in "bdglmnprt" for ending in ("ed", "ing"))

INFLECTIONS: dict[str, dict[str, Inflection]] = {
    "en": {
        "n": _inflection(
            f"{_ENGLISH_S} ics>ic men>man ing>ing",
            """leaves>leaf lives>life halves>half shelves>shelf calves>calf wolves>wolf thieves>thief loaves>loaf
            knives>knife wives>wife selves>self analyses>analysis diagnoses>diagnosis hypotheses>hypothesis
            measles mumps rickets herpes scabies rabies diabetes shingles news series species means clothes
            scissors trousers pants jeans pliers headquarters whereabouts outskirts billiards physics politics
            economics mathematics ethics athletics genetics linguistics electronics gymnastics""",
        ),
        "v": _inflection(
            f"{_ENGLISH_S} {_ENGLISH_DOUBLES} ed>e, eed>ee ied>y,ie ing>e, ying>y,ie",
            """'s>be 're>be 'm>be 've>have 'd>would 'll>will being>be doing>do going>go gone>go done>do left>leave
            thought>think felt>feel born>bear bore>bear borne>bear broke>break broken>break won>win rose>rise
            shot>shoot bent>bend bit>bite lit>light fell>fall spoke>speak spoken>speak drove>drive stuck>stick
            ground>grind bound>bind drunk>drink saw>see found>find lost>lose given>give known>know made>make
            could would should might shed feed need seed weed heed speed bleed breed proceed succeed exceed
            bring sting swing cling fling spring string wring""",
            ("",),
        ),
    },
    "de": {
        "n": _inflection("e> en>,e n> s> es> ern>er, innen>in ssen>s,sse,ss sse>s,ss ss"),
        "v": _inflection("e>en,n t>en,n st>en,n,sen te>en,n,ten et>en ete>en eten>en", "gegessen>essen kosten", ("n",)),
        "a": _inflection("e> en>,e er>,e es>,e em>,e"),
        "p": _inflection("", "im>in ins>in am>an ans>an vom>von zum>zu zur>zu beim>bei"),
    },
    "fr": {
        "n": _inflection(
            "s> ss aux>al,au,ail eux>eu oux>ou", "cours fois mois taux temps corps pays fils sens est été"
        ),
        "v": _inflection(
            """e>er es>er é>er ée>er és>er ées>er ent>er,ir,re ant>er,ir,re ons>er ez>er ait>er,aire aient>er a>er
            u>aître,re,ir,oir i>ir ie>ier,ir ies>ier,ir is>ir ue>uer,aître,re,ir us>aître,re,ir
            ues>uer,aître,re,ir it>ire,ir ite>iter,ire its>ire ites>iter,ire mis>mettre mise>mettre mises>mettre
            pris>prendre prise>prendre prises>prendre ert>rir erte>rir erts>rir ertes>rir int>indre inte>indre
            re>rer,rir""",
            """avions>avoir sommes>être as>avoir mort>mourir morte>mourir né>naître née>naître faite>faire vu>voir
            vue>voir dû>devoir due>devoir vécu>vivre élu>élire mise>mettre prise>prendre""",
            ("er", "ir", "re"),
        ),
        "a": _inflection("s> e> es>,e aux>al ives>if ive>if euse>eux euses>eux lle>l lles>l nne>n nnes>n ère>er"),
        "p": _inflection("", "du>de des>de d'>de au>à aux>à"),
    },
    "es": {
        "n": _inflection("s> es>e, ones>ón ces>ce,z"),
        "v": _inflection(
            """a>ar,er,ir an>ar,er,ir as>ar e>er,ir,ar en>er,ir,ar o>ar,er,ir ó>ar ió>er,ir,iar ado>ar ada>ar
            ados>ar adas>ar ido>er,ir ida>er,ir idos>er,ir idas>er,ir ando>ar iendo>er,ir aron>ar ieron>er,ir
            aba>ar puesto>poner scrito>scribir bierto>brir""",
            """vino>venir cuenta>contar hecho>hacer dicho>decir puesto>poner visto>ver muestra>mostrar juega>jugar
            muerto>morir""",
            ("ar", "er", "ir", "ír"),
        ),
        "a": _inflection("s> a>o, as>o,a, es>e,"),
        "p": _inflection("", "del>de al>a"),
    },
}
