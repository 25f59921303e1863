"""The build, from inputs to a model file."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from wordcompany.builder.count.findings import Findings
from wordcompany.builder.count.stages import count_corpus, public_name
from wordcompany.builder.read.inputs.in_memory import locations_or_records
from wordcompany.builder.read.sources import Source, find_sources
from wordcompany.builder.reduce.embedding import reduce, require_room
from wordcompany.builder.reduce.weighted_table import Weighted
from wordcompany.builder.runtime.cluster import on_cluster
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.resources import HELD_SHARE, PROGRAM_BYTES, memory_budget, worker_count
from wordcompany.builder.runtime.scratch import Scratch, private_folder
from wordcompany.builder.write.destination import Destination
from wordcompany.builder.write.model_writer import write_model
from wordcompany.errors import BuildError, SettingsError
from wordcompany.numeric.compiling.ahead import compile_ahead
from wordcompany.settings import CountSettings, Settings, option_name
from wordcompany.storage.archive import verify_checksums
lazy from wordcompany.model import Model

Location = str | os.PathLike[str]
_MOST_HELD_BYTES = 2 * 10**9  # beyond this, the system's file cache does as well
_FILE_SETTINGS = ("stopwords", "phrases", "pattern_file", "tagger", "metadata")


@dataclass(frozen=True)
class Summary:
    tokens: int
    words: int
    contexts: int
    pairs: int
    seconds: float
    bytes: int
    settings: Settings
    notes: list[str]


def build(
    inputs: Location | Iterable[Location] | Iterable[Mapping[str, Any]],
    output: Location,
    *,
    workers: int | None = None,
    memory: str | int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **options: Any,
) -> Summary:
    """Build a model from files, from records or a pandas DataFrame, or from another model.

    `options` are the fields of `Settings`.
    """
    started = time.perf_counter()
    given = locations_or_records(inputs)
    locations = given if isinstance(given, list) else []
    options = {name: os.fspath(value) if isinstance(value, Path) else value for name, value in options.items()}
    settings, destination = Settings.choose(**options), Destination(os.fspath(output))
    budget = memory_budget(memory)
    job = Job(worker_count(workers, budget), budget, show_progress=progress)
    if settings.dimensions and settings.reduce != "none":
        require_room(settings.dimensions, job)
    from_model = any(location.lower().endswith(".npz") for location in locations)
    sources = [] if from_model else _sources(given, settings, job)
    lists = [getattr(settings, name) for name in _FILE_SETTINGS if getattr(settings, name)]

    with _explained(destination), ExitStack() as stack:
        destination.prepare([*locations, *lists, *(source.location for source in sources if not source.records)])
        compile_ahead("build", processes=job.workers)
        folder = stack.enter_context(private_folder(destination.scratch_parent))
        job.scratch = Scratch(folder, min(int((budget - PROGRAM_BYTES) * HELD_SHARE), _MOST_HELD_BYTES))
        if scheduler:
            job = stack.enter_context(on_cluster(job, scheduler))
        if from_model:
            findings, settings = _reopen(locations, options)
        else:
            findings = count_corpus(sources, settings, job)
        must_reduce = bool({"reduce", "dimensions"} & set(options))
        settings, pairs = compile_model(findings, settings, must_reduce, folder / "model.npz", job)
        size = (folder / "model.npz").stat().st_size
        destination.publish(folder / "model.npz")
    shape = findings.counts.cuts[-1], findings.counts.width
    return Summary(findings.corpus.tokens, *shape, pairs, time.perf_counter() - started, size, settings, job.notes)


def _sources(given: list[str] | Source, settings: Settings, job: Job) -> list[Source]:
    for name in ("keep_fields", "metadata"):
        if getattr(settings, name) and not settings.examples:
            raise SettingsError(f"{option_name(name)} needs --examples: fields are kept only beside sentences")
    if isinstance(given, list):
        return find_sources(given, settings, job)
    if settings.metadata:
        raise SettingsError("--metadata gives fields to files: put them in the records instead")
    return [given]


def compile_model(
    findings: Findings, settings: Settings, must_reduce: bool, path: Path, job: Job
) -> tuple[Settings, int]:
    """Prune, weight, reduce and write. Return the settings as they are stored, and the number of pairs."""
    if settings.min_pair_count > 1:
        pruned = findings.counts.map(lambda block: block.where(block.data >= settings.min_pair_count), job)
        findings = replace(findings, counts=pruned)
    weighted = Weighted.main(findings, settings)
    with _one_blas_thread():
        reduction = reduce(findings, weighted, settings, must_reduce, job)
    chosen = {"dimensions": reduction.dimensions} if reduction else {"reduce": "none", "dimensions": None}
    names = {name: public_name(getattr(settings, name)) for name in _FILE_SETTINGS if getattr(settings, name)}
    if settings.annotate and os.sep in settings.annotate:
        names["annotate"] = "spacy:" + public_name(settings.annotate.rstrip(os.sep))
    settings = settings.model_copy(update=names | chosen)
    with _one_blas_thread(), path.open("wb") as file:
        pairs = write_model(file, findings, weighted, reduction, settings, job)
    if not pairs:
        raise SettingsError(f"no pair is left: none occurs {settings.min_pair_count} times; lower --min-pair-count")
    return settings, pairs


def _one_blas_thread() -> Any:
    """Keep BLAS to one thread: the job has threads of its own, and those of BLAS spin on a busy machine."""
    return threadpool_limits(1, "blas")


def _reopen(locations: Sequence[str], options: dict[str, Any]) -> tuple[Findings, Settings]:
    """Return a model's counts, and its settings with `options` laid over them."""
    if len(locations) > 1:
        raise SettingsError("a model must be the only input of a rebuild")
    verify_checksums(Path(locations[0]))  # or wrong counts would get valid ones
    model = Model.load(locations[0])
    model.check()
    file = model.file
    stored = file.metadata.settings
    settings = Settings.choose(stored, **options)
    for name in CountSettings.model_fields:
        if getattr(settings, name) != getattr(stored, name):
            raise SettingsError(f"{option_name(name)} changes what is counted: build from the corpus, not a model")
    if settings.min_pair_count < stored.min_pair_count:
        raise SettingsError(f"--min-pair-count: this model kept no pair rarer than {stored.min_pair_count}")
    return Findings.from_model(file), settings


@contextmanager
def _explained(destination: Destination) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BuildError(f"cannot write {destination.name}: {error.strerror or error}") from None
    except MemoryError, BrokenExecutor:
        raise BuildError("the build ran out of memory, or a worker was killed: lower --memory or --workers") from None
