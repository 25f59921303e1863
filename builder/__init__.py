"""The offline job: `build` compiles text into a model file."""

# The pipeline is imported only by those who build, not by those who only want the demo's path.
lazy from wordcompany.builder.pipeline import Summary, build

__all__ = ["Summary", "build"]
