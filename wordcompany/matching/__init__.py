"""Finds the same forms in two models, although each build decided for itself which forms make a word."""

from wordcompany.errors import InvalidQueryError
from wordcompany.matching.by_forms import FormMatcher
from wordcompany.matching.by_rows import RowMatcher
from wordcompany.matching.results import Matcher
from wordcompany.settings import option_name
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.vocabulary import Vocabulary

_MUST_AGREE = ("tokens", "case", "names")  # these change what a form is


def choose_matcher(files: tuple[ModelFile, ModelFile], vocabularies: tuple[Vocabulary, Vocabulary]) -> Matcher:
    """Return the most exact matcher that two models allow, or raise an error if their rows cannot match."""
    if vocabularies[0].tagged != vocabularies[1].tagged:
        raise InvalidQueryError(
            "the models' words cannot be matched: one has parts of speech and the other has none; "
            "build both with --annotate, or neither"
        )
    for name in _MUST_AGREE:
        first, second = (getattr(file.metadata.settings, name) for file in files)
        if first != second:
            raise InvalidQueryError(
                f"the models' words cannot be matched: they were built with {option_name(name)} {first} and {second}; "
                "build both with the same"
            )
    return (FormMatcher if all(map(FormMatcher.can_read, files)) else RowMatcher)(files, vocabularies)
