"""Build settings, declared once: the options, the stored metadata and /model all come from here."""

import codecs
import math
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationError, field_validator, model_validator

from wordcompany import limits
from wordcompany.documented import Documented
from wordcompany.errors import SettingsError, describe_invalid
from wordcompany.numeric.weightings import WEIGHTINGS

Boundary = Literal["auto", "sentence", "line", "paragraph", "file"]
ContextType = Literal["window", "dependency", "dependency-labelled", "dependency-joint"]
Format = Literal[
    "auto", "text", "wiki", "html", "markdown", "rst", "tei", "pdf", "docx", "epub", "mail",
    "json", "jsonl", "csv", "tsv", "parquet", "conllu", "vertical", "tagged", "bnc",
]  # fmt: skip
Count = Annotated[int, Field(ge=1, lt=2**31)]

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "annotate": "builtin",
        "phrases": "none",
        "targets": "content",
        "window": 5,
        "boundary": "paragraph",
        "contexts": 2_000,
        "weighting": "ratio",
        "smoothing": 1,
        "reduce": "none",
    },
    "lecture": {
        "context_type": "dependency-joint",
        "contexts": 100_000,
        "weighting": "pmi",
        "smoothing": 1,
        "reduce": "none",
    },
}


class CountSettings(Documented):
    """What is counted. Changing one of these takes the corpus."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    format: Format = "auto"
    """The input format; auto goes by file name."""
    encoding: str = "utf-8"
    """The encoding of the input."""
    text_field: str | None = None
    """The column or key that holds the text, in tables and JSON Lines."""
    columns: str | None = None
    """What the columns of a vertical file hold, such as word,tag,lemma."""
    skip_broken: bool = False
    """Skip and list the documents that cannot be read, rather than stop at the first."""
    annotate: str | None = Field(default=None, pattern=r"^(builtin|spacy:.+)$")
    """Give raw text rows by part of speech: builtin uses our tagger, and spacy:MODEL parses too."""
    tagger: str = "auto"
    """What finds word classes in raw text: auto (the language's own), none, or a file from train-tagger."""
    language: str = Field(default="en", pattern=r"^[a-z]{2,3}$")
    """The code that picks the lemmatiser, stop list and patterns."""
    tokens: Literal["words", "whitespace"] = "words"
    """Split text into runs of letters and digits, or at white space only."""
    keep_identifiers: bool = False
    """Count URLs, e-mail addresses, keys and long numbers as words. The model may then give them away."""
    case: Literal["fold", "keep"] = "fold"
    """Lower-case words, or keep them as written."""
    lemmas: Literal["auto", "none"] = "auto"
    """Count lemmas, or surface forms."""
    stopwords: str = "auto"
    """Words left out of contexts: auto, none or a file."""
    targets: Literal["all", "content"] = "all"
    """Whether stop words get rows."""
    pos: str | None = Field(default=None, pattern=r"^[nvarpcx](, ?[nvarpcx])*$")
    """With tags, the parts of speech that get rows, such as n,v."""
    phrases: str = "auto"
    """Terms of several words, which get rows beside their words: auto, none, or a file of more terms."""
    names: Literal["words", "whole", "drop"] = "words"
    """With tags, count names word by word, keep them whole, or leave them out."""
    context_type: ContextType = "window"
    """Words nearby, or one of three kinds of dependency context."""
    window: int = Field(default=5, ge=1, le=limits.MAX_WINDOW)
    """Words on each side."""
    boundary: Boundary = "auto"
    """What a window never crosses; auto is line, once hard-wrapped paragraphs are joined."""
    gaps: Literal["close", "keep"] = "close"
    """Whether a stop word keeps its place in the window."""
    min_count: Count = 5
    """Rarer words get no row and no column."""
    max_words: Count | None = None
    """Only the most frequent N words get rows."""
    contexts: Count | Literal["all"] = 20_000
    """The most frequent N contexts are the columns; all keeps every one."""
    patterns: bool = True
    """Count is-a and coordination patterns."""
    pattern_file: str | None = None
    """Patterns to use in place of the language's own."""
    examples: Annotated[int, Field(ge=0, le=limits.MAX_EXAMPLES)] | Literal["all"] = 0
    """Keep an even sample of N sentences a word, or all. The model then carries the corpus's text."""
    keep_fields: str | None = None
    """With --examples, the fields of each document to keep, such as year,author, or all."""
    metadata: str | None = None
    """With --examples, a table of more fields, with a row for each file and a column headed file."""

    @property
    def spacy_model(self) -> str | None:
        return None if self.annotate in (None, "builtin") else str(self.annotate).removeprefix("spacy:")

    @field_validator("keep_fields", mode="before")
    @classmethod
    def _joined_names(cls, names: object) -> object:
        return ",".join(map(str, names)) if isinstance(names, list | tuple) else names

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            " ".encode(name)
        except LookupError:
            raise ValueError(f"no text encoding is called {name!r}") from None
        return codecs.lookup(name).name


class Settings(CountSettings):
    """How a model is made. The settings added here can be changed by rebuilding from a model."""

    preset: Literal["paper", "lecture"] | None = None
    """The paper's experiment or the lecture's dependency model; other options override it."""
    min_pair_count: Count = 1
    """Drop rarer pairs, after totals and content scores are taken."""
    weighting: str = Field(default="ppmi", json_schema_extra={"enum": list(WEIGHTINGS)})
    """How counts become weights."""
    smoothing: float = Field(default=0.75, gt=0, le=1)
    """In pmi, ppmi and lmi, p(c) is proportional to n(c) to this power. With --marginals tokens: 1."""
    shift: float = Field(default=1, ge=1e-6, le=1e6)
    """Its logarithm is subtracted in pmi, ppmi and lmi."""
    log_base: float = Field(default=math.e, gt=1.001)
    """The base of logarithms in weights: a number, or e."""
    marginals: Literal["pairs", "tokens"] = "pairs"
    """Weigh against the totals of pairs, or against token frequencies."""
    reduce: Literal["svd", "nmf", "none"] = "svd"
    """A dense space beside the sparse one. Unless it is asked for, a tiny corpus gets none."""
    dimensions: int | None = Field(default=None, ge=1, le=limits.MAX_DIMENSIONS)
    """The size of the dense space; by default it grows with the corpus."""
    seed: int = Field(default=0, ge=0, lt=2**32)
    """Seeds the reduction."""
    credit: str | None = Field(default=None, max_length=2_000)
    """The corpus's source and licence, shown with the model."""

    @field_validator("weighting")
    @classmethod
    def _known_weighting(cls, name: str) -> str:
        if name not in WEIGHTINGS:
            raise ValueError(f"choose one of {', '.join(WEIGHTINGS)}")
        return name

    @field_validator("log_base", mode="before")
    @classmethod
    def _natural_base(cls, base: object) -> object:
        return math.e if base == "e" else base

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, options: Any) -> Any:
        return _laid_over({}, options) if isinstance(options, dict) else options

    @classmethod
    def choose(cls, inherited: Settings | None = None, /, **options: Any) -> Self:
        """The defaults or a model's settings, overridden by the preset, overridden by `options`."""
        base = inherited.model_dump(exclude={"dimensions"} if "reduce" in options else None) if inherited else {}
        try:
            return cls(**_laid_over(base, options))
        except ValidationError as error:
            raise SettingsError(describe_invalid(error, option_name)) from None


def _laid_over(base: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """Lay over `base` what the options imply, then their preset, and then the options themselves."""
    implied = {"smoothing": 1} if options.get("marginals") == "tokens" else {}
    preset = PRESETS.get(str(options.get("preset")), {}) if options.get("preset") != base.get("preset") else {}
    merged = base | implied | preset | options
    if options.get("dimensions") and "reduce" not in options and merged.get("reduce") == "none":
        merged["reduce"] = "svd"
    return merged


def option_name(setting: str) -> str:
    return "--" + setting.replace("_", "-")
