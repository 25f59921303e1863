"""Keeps the machine code of kernels between runs, and makes it ahead of need."""
