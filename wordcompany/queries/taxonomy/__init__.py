"""Hierarchies of terms: which concepts are arranged, which parents each may have, and how the tree is reported."""
