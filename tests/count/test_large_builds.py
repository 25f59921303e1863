"""Budgets, clusters, and builds that are cut short."""

import platform
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import distributed
import fsspec
import numpy as np
import pytest

from wordcompany import BuildError, Model, builder
from wordcompany.builder import pipeline
from wordcompany.builder.count import windows
from wordcompany.builder.read import blocks
from wordcompany.builder.runtime import block_table as table
from wordcompany.builder.runtime import resources
from wordcompany.storage.archive import verify_checksums
from wordcompany.storage.members import MEMBERS

PROGRAMS = Path(sys.executable).parent


def assert_same(first, second):
    for name in set(first.file.members()) - {MEMBERS["wordcompany"]}:
        np.testing.assert_array_equal(first.file.member(name), second.file.member(name), name.name)


def test_spilling_gives_the_same_model_with_few_files_open(build, topical_text, monkeypatch):
    text = topical_text().replace("w7 ", "w7 and other ")
    monkeypatch.setattr(table, "_BLOCK_CELLS", 5000)
    in_memory = build(text, defaults=True)
    monkeypatch.setattr(pipeline, "_MOST_HELD_BYTES", 0)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 1000)
    monkeypatch.setattr("wordcompany.text.files._READ_BYTES", 1000)
    monkeypatch.setattr(windows, "_LONGEST_SEGMENT", 300)
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(list(Path("/dev/fd").iterdir())) + 40, limits[1]))
    try:
        assert_same(in_memory, build(text, defaults=True))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_the_default_budget_respects_a_container(write, monkeypatch):
    monkeypatch.setattr(resources, "_CONTAINER_LIMITS", [write("memory.max", "1500000000\n"), write("other", "max\n")])
    assert resources.memory_budget(None) == 750_000_000


def test_millions_of_junk_tokens_are_refused_by_the_budget(build):
    with pytest.raises(BuildError, match="--memory 512MB"):
        build(" ".join(map(hex, range(2_000_000))), memory="512MB")


def scratch(folder):
    return list(folder.glob(".wordcompany-build-*"))


@pytest.mark.parametrize("signal_", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_build_leaves_the_old_model_and_no_scratch(build, run, tmp_path, wait_for, signal_):
    path = build("old model").path
    command = [PROGRAMS / "wordcompany", "build", "-", "-o", path]
    command = ["env", "--default-signal=INT", *command]  # a test run in the background would pass on its deafness
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdin.write("more words " * 100_000)
        wait_for(lambda: len(scratch(tmp_path)) == 2)
        process.send_signal(signal_)
        message = process.communicate()[1]
    assert "old" in Model.load(path)
    if signal_ == signal.SIGKILL:
        run("build", "-", "-o", path, input="new words " * 9)
    else:
        assert "left as it was" in message
    assert not scratch(tmp_path)


def test_a_full_disk_leaves_the_old_model(build, run, write, topical_text, tmp_path):
    path = build(topical_text(), defaults=True).path
    before = path.read_bytes()

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2,) * 2)

    done = run("build", write("in.txt", topical_text()), "-o", path, status=1, preexec_fn=limit_files)
    assert "cannot write" in done.stderr
    assert path.read_bytes() == before
    assert not scratch(tmp_path)


def test_two_builds_to_one_path_never_mix(write, topical_text, tmp_path):
    inputs = [write(f"{lines}.txt", topical_text(lines)) for lines in (2000, 3000)]
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda text: builder.build(text, tmp_path / "m.npz"), inputs))
    verify_checksums(tmp_path / "m.npz")
    model = Model.load(tmp_path / "m.npz")
    assert model.vocabulary.frequencies[~model.vocabulary.is_term].sum() == model.info().corpus.tokens


@pytest.fixture
def cluster(free_port, tmp_path):
    address = f"tcp://127.0.0.1:{free_port()}"
    scheduler = ["scheduler", "--host", address, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
    worker += ["--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        processes = []
        for arguments in (scheduler, worker, worker):
            processes.append(
                stack.enter_context(
                    subprocess.Popen([PROGRAMS / "dask", *arguments], cwd=tmp_path, stderr=subprocess.DEVNULL)
                )
            )
            stack.callback(processes[-1].kill)
        client = stack.enter_context(distributed.Client(address, timeout=120, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield address, client, processes[1]


def test_a_cluster_builds_the_same_model_even_if_a_worker_dies(
    build, cluster, topical_text, monkeypatch, wait_for, write
):
    (address, client, worker), text = cluster, topical_text(20_000)
    local = build(text, defaults=True)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 10_000)
    monkeypatch.setattr("wordcompany.text.files._READ_BYTES", 10_000)
    memory = fsspec.filesystem("memory")
    memory.pipe("corpus/a.txt", text.encode())
    builder.build("memory://corpus", "memory://model.npz", scheduler=address)
    assert_same(local, Model.load(write("fetched.npz", memory.cat("model.npz"))))
    with ThreadPoolExecutor(1) as thread:
        building = thread.submit(build, text, defaults=True, scheduler=address)
        wait_for(lambda: all(client.processing().values()))
        worker.kill()
        assert_same(local, building.result())
    assert len(client.nthreads()) == 1


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators are left alone")
def test_freed_memory_goes_back_near_the_budget():
    script = """
import psutil
from wordcompany.builder.runtime.job import Job
pieces = [bytearray(b"x" * 100_000) for _ in range(2000)]
del pieces[:-1]
before = psutil.Process().memory_info().rss
list(Job(memory=10**8).map(abs, [1]))
print(before - psutil.Process().memory_info().rss)
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) > 150 * 10**6
