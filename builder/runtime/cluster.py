"""The same tasks on a Dask cluster. Data travels through the client, so workers need no shared disk."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

lazy import distributed

from wordcompany.builder.runtime.job import Job, in_order
from wordcompany.errors import BuildError, SettingsError

_WAIT_SECONDS = 30  # for the scheduler, and for its first worker; a judgement


@dataclass
class ClusterJob(Job):
    client: Any = None

    def spread[Task, Outcome](
        self, function: Callable[[Task], Outcome], tasks: Iterable[Task], *, holds_gil: bool = False
    ) -> Iterator[Outcome]:
        threads = sum(self.client.nthreads().values())
        # Tasks carry their data, so Dask can rerun those of a worker that dies.
        executor = self.client.get_executor(pure=False)
        return in_order(executor, _call, (partial(function, task) for task in tasks), max(threads, 1))

    def count_segments[Task, Outcome](
        self, count: Callable[[Task, Job], Outcome], segments: Iterable[Task], keep: Callable[[Outcome], Outcome]
    ) -> list[Outcome]:
        return list(map(keep, self.progress("Counting", self.spread(partial(_count_on_worker, count), segments))))


def _call[Outcome](task: Callable[[], Outcome]) -> Outcome:
    """Run a task that is wrapped in a callable, which keeps Dask from taking its tuples and lists apart."""
    return task()


def _count_on_worker[Task, Outcome](count: Callable[[Task, Job], Outcome], segment: Task) -> Outcome:
    return count(segment, Job())


@contextmanager
def on_cluster(job: Job, address: str) -> Iterator[Job]:
    try:
        connect: Callable[..., Any] = distributed.Client  # the first use imports Dask
    except ImportError:
        raise SettingsError("--scheduler needs Dask: pip install 'wordcompany[cluster]'") from None
    try:
        client = connect(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BuildError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
            threads = sum(client.nthreads().values())
            # Every running segment's result comes back here, so they share the budget.
            yield ClusterJob(**vars(replace(job, segments_at_once=threads + 1)), client=client)
        except (distributed.KilledWorker, distributed.CancelledError, TimeoutError) as error:
            raise BuildError(f"the cluster at {address} failed: {error}") from None
