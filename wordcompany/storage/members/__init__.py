"""Declares every member of the model file, in one module for each group. See docs/model-file.md."""

from wordcompany.storage.members import dense, matrix, patterns, sketch, text, words
from wordcompany.storage.members.kinds import MEMBERS, TABLES, Member, TableMembers

__all__ = ["MEMBERS", "TABLES", "Member", "TableMembers", "dense", "matrix", "patterns", "sketch", "text", "words"]
