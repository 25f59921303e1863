import pytest

from wordcompany.builder.words.stop_lists import stop_words
from wordcompany.settings import CountSettings
from wordcompany.text.characters import normalise
from wordcompany.text.string_table import unpack_strings
from wordcompany.text.tokeniser import tokenise


def split(text, language="en", **options):
    """With | for a boundary."""
    tokens = tokenise(text.encode(), CountSettings(language=language), **options)
    spellings = unpack_strings(tokens.types)
    return " ".join(spellings[number] or "|" for number in tokens.ids)


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        (
            "en",
            "The U.S. rate rose 3.5. It is 1,000,000, not 1,2",
            "The U.S. rate rose 3.5 . | It is 1,000,000 , not 1 , 2",
        ),
        ("en", "e.g., non-U.S. R&D in the U.K.'s os.path", "e.g. , non-U.S. R&D in the U.K. 's os . path"),
        ("en", "J.R.R.Tolkien didn't", "J.R.R. Tolkien didn't"),
        ("de", "z.B. 3,5 bzw. z. B. mehr", "z.B. 3,5 bzw . z . B . mehr"),
        ("fr", "L'eau qu’aujourd'hui O'Neill boit jusqu'à", "L' eau qu’ aujourd'hui O'Neill boit jusqu' à"),
        ("it", "Dell'acqua dev'essere c'è un po'", "Dell' acqua dev' essere c' è un po '"),
        ("ca", "porta'ls al col·legi d'aquí", "porta 'ls al col·legi d' aquí"),
        ("he", 'צה"ל צה״ל ה"בית"', 'צה"ל צה״ל ה " בית "'),
        ("fi", "EU:n jäsen: Suomi", "EU:n jäsen : Suomi"),
        ("ru", "т.е. да", "т.е. да"),
    ],
)
def test_each_language_has_its_words(language, text, tokens):
    assert split(text, language) == tokens


def test_text_can_be_split_at_every_mark():
    assert split("l'eau U.S. 3.5", "fr", splits_at_marks=True) == "l'eau U . S . 3 . 5"


def test_variants_share_one_spelling():
    assert normalise("IŞIK İzmir Irmak", True, "tr") == "ışık izmir ırmak"
    assert normalise("IRON", True, "en") == "iron"
    assert normalise("צה״ל coŀlegi", True) == 'צה"ל col·legi'


@pytest.mark.parametrize(
    ("language", "stopped", "kept"),
    [
        ("de", "der und wurde", "weg machen"),
        ("es", "el de haber", "estado sentido"),
        ("fr", "l' qu' dont", "eau"),
        ("el", "και από", "σπίτι"),
        ("uk", "і у", "люди рік час"),
        ("no", "og ikkje", "hus"),
        ("hr", "i koji", "godina"),
        ("sr", "који koji", "година"),
    ],
)
def test_stop_lists_hold_closed_classes(language, stopped, kept):
    assert set(stop_words(language)) & {*stopped.split(), *kept.split()} == set(stopped.split())


def test_a_language_without_a_stop_list_has_none():
    assert stop_words("tlh") == stop_words("../stop_lists/en") == []
