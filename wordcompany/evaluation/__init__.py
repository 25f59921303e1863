"""Scoring a model on published test sets."""

from wordcompany.evaluation.datasets import Dataset, read_dataset, read_spelling_map
from wordcompany.evaluation.tasks import Report, evaluate

__all__ = ["Dataset", "Report", "evaluate", "read_dataset", "read_spelling_map"]
