"""Output destroys no file, fails in one line, and keeps a user's text as text."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import pytest

from wordcompany import SettingsError
from wordcompany.output.export import FORMATS, export
from wordcompany.output.tabular import to_csv

TEXT = "cats chase mice\ndogs chase cats\nmice fear dogs\n" * 5
ODD_NAME = "a\x1b]0;title\x07\x9b\nb"
needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")


@pytest.fixture
def model(build):
    return build(TEXT, reduce="svd", dimensions=2)


@pytest.mark.parametrize("to", FORMATS)
def test_an_export_replaces_only_an_export(model, build, write, tmp_path, to):
    documents = [write("thesis.txt", "My thesis."), write("notes.gz", "words"), write("list", "2020 12\nWe met.\n")]
    for path in (*documents, build("other words").path, model.path):
        before = path.read_bytes()
        with pytest.raises(SettingsError, match="choose another name"):
            export(model, to, path)
        assert path.read_bytes() == before
    for name in ("out", "out.gz", "out.zst"):
        for space in ("sparse", "svd", "sparse"):
            assert all(path.stat().st_size for path in export(model, to, tmp_path / name, space))


def test_a_label_file_replaces_no_document(model, write, tmp_path):
    notes = write("out.columns.txt", "My notes.")
    with pytest.raises(SettingsError, match=r"out\.columns\.txt exists"):
        export(model, "matrix-market", tmp_path / "out")
    assert notes.read_text() == "My notes."
    assert not (tmp_path / "out").exists()


@needs_full_device
@pytest.mark.parametrize("to", FORMATS)
def test_a_full_device_stops_an_export(model, to):
    with pytest.raises(SettingsError, match="cannot write /dev/full: No space"):
        export(model, to, "/dev/full")


@needs_full_device
@pytest.mark.parametrize("arguments", [["--help"], ["info", "demo"], ["similar", "demo", "cat", "--csv"]])
def test_a_full_standard_output_gives_one_line(demo, arguments):
    with Path("/dev/full").open("wb") as full:
        command = [Path(sys.executable).with_name("wordcompany"), *arguments]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "Error: cannot write the output: No space left on device\n")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such names")
def test_file_names_reach_the_terminal_as_text(run, write):
    bare = ("--lemmas", "none", "--tagger", "none", "-q")
    for done in (
        run("build", write("in.txt", TEXT), "-o", f"{ODD_NAME}.npz", *bare),
        run("build", f"{ODD_NAME}.txt", "-o", "out.npz", status=1),
        run("export", f"{ODD_NAME}.npz", "--to", "tsv", "-o", f"{ODD_NAME}.tsv"),
        run("info", ODD_NAME, status=1),
        run("info", "demo", ODD_NAME, status=2),
    ):
        assert "a\ufffd]0;title\ufffd\ufffd\ufffdb" in done.stdout + done.stderr


def test_csv_headings_are_no_formulas(build):
    model = build(
        "text,=1+1\ncats chase mice,x\n", name="rows.csv", text_field="text", keep_fields="=1+1", examples="all"
    )
    heading = next(csv.reader(io.StringIO(to_csv(model.examples("cats")).decode())))
    assert heading[-1] == "'=1+1"
