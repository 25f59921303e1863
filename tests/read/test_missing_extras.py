import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("library", "extra", "arguments"),
    [
        ("pyarrow", "parquet", ["--format", "parquet"]),
        ("spacy", "spacy", ["--annotate", "spacy:blank:en"]),
        ("distributed", "cluster", ["--scheduler", "unused://"]),
    ],
)
def test_a_missing_extra_is_named_in_one_line(tmp_path, library, extra, arguments):
    """A lazy import is resolved only once, so each library is hidden in a process of its own."""
    (tmp_path / "corpus.txt").write_text("The cat sat on the mat.")
    script = f"import sys; sys.modules[{library!r}] = None; from wordcompany.app.cli import main; main()"
    command = [sys.executable, "-c", script, "build", "corpus.txt", "-o", "model.npz", "--workers", "1", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].endswith(f"pip install 'wordcompany[{extra}]'")
    assert "Traceback" not in done.stderr
