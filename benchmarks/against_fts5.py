"""The concordance beside SQLite's FTS5: indexing, and phrase and NEAR queries with a count and 20 lines.

FTS5 gets a row for each line of the text. It matches forms, not lemmas, counts rows, not matches, and lists the first
rows, not a spread, so it has somewhat less to do. The same terms are asked twice: as a phrase through /search,
which matches them word by word, and as a term through /examples, which reads their own row of the index.
"""

import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import click
import numpy as np
from measuring import build, text_files, timings

from wordcompany import Model
from wordcompany.builder.count.concordance.members import keep_examples
from wordcompany.builder.read.chunks import read_chunks
from wordcompany.builder.read.sources import find_sources
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.long_array import LongArray
from wordcompany.builder.runtime.resources import memory_budget, worker_count
from wordcompany.builder.words.stages import find_words
from wordcompany.settings import Settings
from wordcompany.storage.archive import ArchiveWriter

QUERIES = 300
FORMS_ONLY = {"lemmas": "none", "stopwords": "none", "phrases": "none", "patterns": False, "examples": "all"}


def index_with_fts5(corpus: Path, path: Path) -> float:
    started = time.perf_counter()
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            "pragma journal_mode = off; pragma synchronous = off; create virtual table text using fts5(line);"
            "insert into text(text, rank) values ('hashsize', 64000000)"
        )
        for file in text_files(corpus):
            with file.open(encoding="utf-8") as lines:
                database.executemany("insert into text values (?)", ((line,) for line in lines if line.strip()))
    return time.perf_counter() - started


def index_alone(corpus: Path, path: Path) -> float:
    """Do the work that FTS5 does, and no counting: read, tokenise, fold case, index and write."""
    started, settings = time.perf_counter(), Settings.choose(**FORMS_ONLY)
    job = Job(worker_count(None, memory_budget(None)))
    words = find_words(read_chunks(find_sources([str(corpus)], settings, job), settings, job), settings, job)
    with path.open("wb") as file, ArchiveWriter(file) as archive:
        for member, array in keep_examples(words.corpus, words.spelling, words.lexicon, [], settings, job).items():
            blocks = array.blocks() if isinstance(array, LongArray) else [array]
            archive.add_blocks(member, array.dtype, array.shape, blocks)
    return time.perf_counter() - started


def questions(model: Model) -> dict[str, list[tuple[str, str | None, str]]]:
    """Draw words and contexts, each with FTS5's query. Ranks are even on a log scale, to ask rare words too."""
    draw, vocabulary = random.Random(0), model.vocabulary

    def some(rows: np.ndarray) -> list[str]:
        words = [word for word in (vocabulary.words[row] for row in rows) if word.replace(" ", "").isalpha()]
        return [words[int(len(words) ** draw.random()) - 1] for _ in range(QUERIES)]

    has_contexts = vocabulary.totals > 0
    is_context = np.isin(np.arange(len(model)), model.context_rows)
    phrases = [(term, None, f'"{term}"') for term in some(np.flatnonzero(vocabulary.is_term & has_contexts))]
    near = []
    for word in some(np.flatnonzero(is_context & has_contexts)):
        columns, counts = model.counts.row(vocabulary.row(word))
        context = model.contexts[draw.choices(columns.tolist(), counts.tolist())[0]]
        near.append((word, context, f'NEAR("{word}" "{context.replace(chr(34), " ")}", {model.settings.window})'))
    return {"phrase": phrases, "term": phrases, "NEAR": near}


def compare_queries(model: Model, database: sqlite3.Connection) -> None:
    def searched(question: tuple[str, str | None, str]) -> None:
        model.search(question[0], 20)

    def looked_up(question: tuple[str, str | None, str]) -> None:
        model.examples(question[0], 20, context=question[1])

    def theirs(question: tuple[str, str | None, str]) -> None:
        database.execute("select count(*) from text(?)", question[2:]).fetchall()
        database.execute("select highlight(text, 0, '[', ']') from text(?) limit 20", question[2:]).fetchall()

    for kind, asked in questions(model).items():
        ours = searched if kind == "phrase" else looked_up
        # The first round loads kernels and pages of the files.
        our_timings, peer = ([timings(ask, asked) for _ in range(2)][-1] for ask in (ours, theirs))
        for name, summary in (("median", statistics.median), ("mean", statistics.mean)):
            ours_ms, peer_ms = summary(our_timings), summary(peer)
            print(f"{kind}, {name}: FTS5 {peer_ms:.2f} ms, ours {ours_ms:.2f} ms: {peer_ms / ours_ms:.1f}x faster")
        print(f"{kind}: faster in {np.mean(np.less(our_timings, peer)):.0%} of {len(asked)} queries")


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
def main(corpus: Path) -> None:
    text_bytes = sum(file.stat().st_size for file in text_files(corpus))
    with tempfile.TemporaryDirectory() as folder:
        start, plain, whole, alone, peer = (Path(folder, name) for name in ("a.txt", "a.npz", "b.npz", "c", "d"))
        with text_files(corpus)[0].open(encoding="utf-8") as file:
            start.write_text(file.read(2_000_000), encoding="utf-8")
        build(start, whole, "--examples", "all")  # compiles the kernels if need be
        index_alone(start, alone)

        without, with_text = build(corpus, plain), build(corpus, whole, "--examples", "all")
        added, size = with_text.seconds - without.seconds, whole.stat().st_size - plain.stat().st_size
        print(f"A build takes {without.seconds:.1f} s; the text adds {added:.1f} s, {added / without.seconds:.0%}")
        print(f"Its peak goes from {without.peak_gb:.2f} to {with_text.peak_gb:.2f} GB")
        own_seconds, peer_seconds = index_alone(corpus, alone), index_with_fts5(corpus, peer)
        print(f"Indexing: FTS5 {peer_seconds:.1f} s, ours {own_seconds:.1f} s: {peer_seconds / own_seconds:.1f}x")
        print(f"Size over the text's: FTS5 {peer.stat().st_size / text_bytes:.2f}, ours {size / text_bytes:.2f}")
        with closing(sqlite3.connect(peer)) as database:
            database.executescript("insert into text(text) values ('optimize'); pragma mmap_size = 2000000000")
            compare_queries(Model.load(whole), database)


if __name__ == "__main__":
    main()
