"""Runs the tasks of a build on this machine's cores, and keeps the user informed."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import islice
from multiprocessing import get_context
from operator import call
from typing import Any

from tqdm import tqdm

from wordcompany.builder.runtime.resources import MemoryKeeper
from wordcompany.builder.runtime.scratch import Scratch
from wordcompany.errors import BuildError

_NAMED_FILES = 10  # how many files one note names; a judgement


@dataclass
class Job:
    """Runs tasks within a memory budget. Results come in the order of their tasks, so no model depends on the number of
    workers.
    """

    workers: int = 1
    memory: int = 1 << 40
    scratch: Scratch = field(default_factory=Scratch)
    show_progress: bool = False
    segments_at_once: int = 1
    notes: list[str] = field(default_factory=list)
    """What the user should know when the build ends."""
    noted_files: dict[str, tuple[int, dict[str, str]]] = field(default_factory=dict)
    """For each kind of note about files, its place in `notes`, and each file's name with its detail."""

    def map[Task, Outcome](self, function: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[Outcome]:
        """Run a function over the tasks on threads, which share this process's memory."""
        keeper = MemoryKeeper(self.memory)
        keeper.tidy()
        with ThreadPoolExecutor(self.workers) as threads:
            for outcome in in_order(threads, function, tasks, self.workers + 1):
                keeper.tidy()
                yield outcome

    def both[First, Second](self, first: Callable[[], First], second: Callable[[], Second]) -> tuple[First, Second]:
        """Run two steps side by side, which pays where only one of them holds the GIL."""
        steps: list[Callable[[], Any]] = [first, second]
        one, other = self.map(call, steps)
        return one, other

    def spread[Task, Outcome](
        self, function: Callable[[Task], Outcome], tasks: Iterable[Task], *, holds_gil: bool = False
    ) -> Iterator[Outcome]:
        """Run tasks that can be pickled, and so may run on a cluster."""
        if not holds_gil or self.workers == 1:
            yield from self.map(function, tasks)
            return
        with ProcessPoolExecutor(self.workers, get_context("spawn")) as processes:
            try:
                processes.submit(int).result()
            except BrokenExecutor:  # a new process imports the main script before it takes a task
                raise BuildError(
                    'a worker could not start: a script must call build() under `if __name__ == "__main__":`, '
                    "or with workers=1"
                ) from None
            yield from in_order(processes, function, tasks, self.workers + 1)

    def count_segments[Task, Outcome](
        self, count: Callable[[Task, Job], Outcome], segments: Iterable[Task], keep: Callable[[Outcome], Outcome]
    ) -> list[Outcome]:
        """Count each segment of the corpus. One takes a machine's whole budget, so here they go one at a time.

        `keep` moves what another machine sends back into this job's scratch space.
        """
        return [count(segment, self) for segment in segments]

    def progress[Step](self, stage: str, steps: Iterable[Step], of: Sized | None = None) -> Iterable[Step]:
        interval = 0.2 if sys.stderr.isatty() else 5
        total = None if of is None else len(of)
        hidden = not self.show_progress
        return tqdm(steps, stage, total, leave=False, disable=hidden, mininterval=interval, delay=0.3)

    def note(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)

    def note_file(self, kind: str, name: str, detail: str = "") -> None:
        """Add a file to the one note that lists all the files of its `kind`."""
        if kind not in self.noted_files:
            self.noted_files[kind] = len(self.notes), {}
            self.notes.append("")
        place, files = self.noted_files[kind]
        files[name] = f"{name} ({detail})" if detail else name
        others = f" and {len(files) - _NAMED_FILES:,} more" if len(files) > _NAMED_FILES else ""
        self.notes[place] = f"{kind}: {', '.join(islice(files.values(), _NAMED_FILES))}{others}."

    def without_notes(self) -> Job:
        """Return a job like this one whose notes nobody is told, for a look ahead at the input."""
        return replace(self, notes=[], noted_files={})

    def require(self, size: float, what: str, beside: float = 0) -> None:
        """Refuse `size` bytes that cannot be spilled, if they exceed half the budget or what `beside` leaves."""
        if size > min(self.memory / 2, self.memory - beside):
            raise BuildError(f"{what} would not fit in --memory {self.memory // 10**6}MB: raise that limit")


def in_order[Task, Outcome](
    executor: Executor, function: Callable[[Task], Outcome], tasks: Iterable[Task], ahead: int
) -> Iterator[Outcome]:
    """Yield the outcomes in the order of their tasks, submitting only a few ahead so that memory stays bounded."""
    pending: deque[Future[Outcome]] = deque()
    try:
        for task in tasks:
            pending.append(executor.submit(function, task))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
