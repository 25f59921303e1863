"""The offline job: `build` compiles text into a model file."""

from builder.pipeline import Summary, build

__all__ = ["Summary", "build"]
