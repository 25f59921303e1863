import json
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from wordcompany import Model, ModelFileError, limits
from wordcompany.builder.runtime import block_table
from wordcompany.builder.write import model_writer
from wordcompany.errors import QueryError
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.storage.archive import map_arrays
from wordcompany.storage.members import MEMBERS
from wordcompany.storage.model_file import FORMAT_VERSION, ModelFile
from wordcompany.storage.stored_table import ByteCounts, UnpackedCounts, unpack_counts
from wordcompany.storage.word_list import RowsByWord
from wordcompany.text.string_table import pack_strings

FORMATS = Path(__file__).parents[1] / "formats"
ABOUT_SCORES = ("note", "calibrated")  # what a release says of its fitted scores may change
FIRST = FORMATS / "version1.npz"


def resaved(path, save=np.savez, **changes):
    with np.load(FIRST) as stored:
        save(path, **dict(stored) | changes)
    return path


def same(answer, stored):
    if isinstance(stored, dict):
        return all(same(answer[key], value) for key, value in stored.items() if key not in ABOUT_SCORES)
    if isinstance(stored, list):
        return len(answer) == len(stored) and all(map(same, answer, stored, strict=True))
    if isinstance(stored, str):
        return answer.strip() == stored.strip()  # the lines of version 1 had no space beside the keyword
    return answer == (pytest.approx(stored, abs=1e-5) if isinstance(stored, float) else stored)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_version_opens_with_the_same_answers(build, version):
    path = FORMATS / f"version{version}.npz"
    for name, arguments, answer in json.loads(path.with_suffix(".json").read_text()):
        options = {"among": "all"} if name == "most_similar" else {}  # which words a default lists may change
        assert same(getattr(Model.load(path), name)(*arguments, **options).model_dump(), answer), name
    assert len(build(path, defaults=True, weighting="lmi")) == len(Model.load(path))


def test_members_are_mapped_and_need_no_pickle():
    assert not Model.load(FIRST).weights.data.flags.owndata
    with np.load(FIRST, allow_pickle=False) as stored:
        assert all(stored[name].dtype != object for name in stored)


def test_a_bad_file_stops_start_up_with_one_line(run, write, tmp_path):
    np.savez(tmp_path / "foreign.npz", a=np.ones(3))
    newer = np.frombuffer(json.dumps({"format_version": FORMAT_VERSION + 1}).encode(), np.uint8)
    causes = {
        "missing.npz": "No such file",
        write("cut.npz", FIRST.read_bytes()[:-300]): "truncated",
        write("text.npz", "words"): "not an .npz",
        "foreign.npz": "some other .npz",
        resaved(tmp_path / "newer.npz", wordcompany=newer): "newer format",
    }
    for workers, (path, cause) in enumerate(causes.items()):
        [line] = run("serve", path, "--workers", 1 + workers % 2, status=1).stderr.splitlines()
        assert cause in line
        assert str(path) in line


def test_verify_finds_a_flipped_bit(run, write):
    content = bytearray(FIRST.read_bytes())
    content[content.index(Model.load(FIRST).weights.data.tobytes())] ^= 1
    assert "checksum of data" in run("info", write("m.npz", content), "--verify", status=1).stderr
    assert "all match" in run("info", FIRST, "--verify").stdout


def test_a_member_that_would_inflate_past_the_limit_is_refused(tmp_path, monkeypatch):
    path = resaved(tmp_path / "m.npz", np.savez_compressed, padding=np.zeros(10**7, np.uint8))
    assert zipfile.ZipFile(path).getinfo("padding.npy").compress_size < 10**5
    assert len(Model.load(path))
    monkeypatch.setattr(limits, "MAX_INFLATED_BYTES", 10**6)
    with pytest.raises(ModelFileError, match="inflate"):
        Model.load(path)


@pytest.mark.parametrize("name", ["indices", "indptr", "context_rows", "form_rows", "is_a.indices", "examples.places"])
def test_an_index_out_of_range_is_refused(tmp_path, name):
    member = map_arrays(FIRST)[name].copy()
    member[-1] = 60_000
    with pytest.raises(ModelFileError, match=name):
        Model.load(resaved(tmp_path / "m.npz", **{name: member}))


def test_a_large_model_is_checked_as_it_is_read(tmp_path):
    indices = ModelFile.open(FIRST).member(MEMBERS["indices"]).copy()
    indices[-1] = 60_000
    model = Model.load(resaved(tmp_path / "m.npz", indices=indices, padding=np.zeros(10**7, np.uint8)))
    assert model.content("cat").contexts
    last = int(model.counts.indptr.searchsorted(len(indices))) - 1
    for read in (lambda: model.counts.row(last), lambda: model.most_similar("cat", space="sparse"), model.check):
        with pytest.raises(ModelFileError, match="indices"):
            read()


def test_counts_in_bytes_read_back_the_same(build, topical_text, monkeypatch):
    plain = build(topical_text(6000), reduce="svd")
    monkeypatch.setattr(model_writer, "_FEWEST_PACKED_CELLS", 0)
    monkeypatch.setattr(block_table, "_BLOCK_CELLS", 5000)
    packed = build(build(topical_text(6000), reduce="svd").path, defaults=True)
    assert len(packed.file.member(MEMBERS["large_counts"])) == np.count_nonzero(plain.counts.data > 255) > 0
    np.testing.assert_array_equal(packed.counts.data, plain.counts.data)
    np.testing.assert_array_equal(packed.counts.row(3), plain.counts.row(3))
    np.testing.assert_array_equal(scipy.sparse.load_npz(packed.path).toarray(), plain.weights.to_scipy().toarray())


def test_both_ways_of_unpacking_byte_counts_give_the_full_counts():
    counts = np.array([3, 255, 256, 0, 70_000, 255, 254, 300], np.uint32)
    large_cells = np.flatnonzero(counts > 255)
    packed = ByteCounts(counts.clip(0, 255).astype(np.uint8), large_cells, counts[large_cells])
    np.testing.assert_array_equal(UnpackedCounts(packed)[1:7], counts[1:7])
    for cells in ([0, 1, 2, 3, 4, 5, 6, 7], [1, 5, 7], [4], []):
        unpacked = np.empty(len(cells), np.int64)
        assert unpack_counts(packed, np.array(cells, np.int64), unpacked) == counts[cells].sum()
        np.testing.assert_array_equal(unpacked, counts[cells])


def test_a_word_has_one_row_before_and_after_the_table_is_made():
    words = ["a b", "b", "é", "ab"]
    rows = RowsByWord(words, pack_strings(words))
    for _ in range(9):
        assert [rows.get(word) for word in (*words, "a", "", "b\né", "\ud800")] == [0, 1, 2, 3, *[None] * 4]


def test_offsets_past_int32_reach_their_rows():
    cells = np.broadcast_to(np.uint16(3), 2**31 + 2)
    assert SparseRows(np.array([0, 2**31, 2**31 + 2]), cells, cells, 4).row(1)[0].tolist() == [3, 3]
    assert ModelFile.open(FIRST).member(MEMBERS["indptr"]).dtype == np.int64


@settings(max_examples=300)
@given(st.data())
def test_a_model_with_one_member_changed_is_refused_or_answers(data):
    path = data.draw(st.sampled_from(sorted(FORMATS.glob("*.npz"))))
    arrays = map_arrays(path)
    name = data.draw(st.sampled_from(sorted(set(arrays) - {"format"})))
    member = arrays[name].copy()
    assume(member.size)
    value = data.draw(st.sampled_from([-1, 0, 1, 7, 10, 100, 255, 2**31 - 1]))
    member.flat[data.draw(st.integers(0, member.size - 1))] = np.array(value).astype(member.dtype)
    member.flags.writeable = False
    arrays[name] = data.draw(
        st.sampled_from([member, member, member, member[:-1], member.astype(np.complex128), member[None]])
    )
    with suppress(ModelFileError):
        model = Model(ModelFile(arrays, "changed"))
        for method, arguments, _ in json.loads(path.with_suffix(".json").read_text()):
            with suppress(QueryError):
                assert "NaN" not in json.dumps(getattr(model, method)(*arguments).model_dump())


@given(st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.integers(0, 255)), min_size=1, max_size=30))
def test_a_damaged_archive_is_refused_or_whole(write, edits):
    content = bytearray(FIRST.read_bytes())
    for place, byte in edits:
        content[-1 - int(place**2 * len(content))] = byte
    with suppress(ModelFileError):
        assert len(Model.load(write("m.npz", content))) == len(Model.load(FIRST))
