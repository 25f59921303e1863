"""Selects and groups the documents of a kept text by their fields."""

from wordcompany.documents.collection import Documents, Grouping

__all__ = ["Documents", "Grouping"]
