"""Stop lists of closed classes: articles, pronouns, prepositions, conjunctions, auxiliaries, particles."""

from pathlib import Path

# Serbo-Croatian has both alphabets, Norwegian both standards, and Indonesian the Malay spellings too.
_SHARED = {"hr": "hbs", "sr": "hbs", "bs": "hbs", "no": "nb", "nn": "nb", "ms": "id"}


def stop_words(language: str) -> list[str]:
    """Return a language's stop words in lower case, or none if it has no list."""
    paths = {path.stem: path for path in Path(__file__).parent.glob("*.txt")}
    path = paths.get(_SHARED.get(language, language))
    return path.read_text(encoding="utf-8").split() if path else []
