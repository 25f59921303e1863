"""What an evaluation says."""

from pydantic import Field

from wordcompany.declaration import Result
from wordcompany.evaluation.statistics import BASELINE, Score


class Mistake(Result):
    words: list[str]
    """The hyponym and its hypernym; a pair; a question, the right answer and the one chosen; or a wrong answer."""
    contexts: dict[str, list[str]] = Field(default_factory=dict)
    """The contexts that contribute most to each word's KL divergence."""


class Report(Result):
    dataset: str
    task: str
    metric: str
    items: int
    covered: int
    """Items whose words the model knows. In a set of pairs only these are scored; in others the rest count as wrong."""
    coverage: float
    scores: list[Score]
    """The model's default method comes first."""
    baseline: str = BASELINE
    """The method that the others are tested against."""
    figures: dict[str, float] = Field(default_factory=dict)
    """What else a reader needs to judge the default method."""
    errors: list[Mistake] = Field(default_factory=list)
    """The mistakes that the default method made."""
