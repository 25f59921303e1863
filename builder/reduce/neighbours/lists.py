"""Lists the neighbours of every row, in time that grows as the power 1.5 of their number.

Frequent rows are compared with all. Each of the others searches the cells that are near it (Jégou, Douze and
Schmid 2011), and the more of them the weaker its neighbours so far. A comparison serves both its rows.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from wordcompany.builder.reduce.neighbours.best_keys import CANDIDATE, OTHER, BestKeys, SiftedPairs
from wordcompany.builder.reduce.neighbours.cells import Cells, Visit
from wordcompany.builder.reduce.neighbours.coarse import CoarseVectors, panels_of, products, stretches
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.resources import HELD_SHARE, PROGRAM_BYTES
from wordcompany.numeric.kernel import Array

# The sizes in this group are judgements, not tuned.
_SHARE_OF_BUDGET, _BYTES_PER_ROW = 0.5, 500  # beside two copies of its vector
_FEWEST_EXACT_ROWS = 5_000
_ALL_EXACT_ROWS = 40_000  # in a model this small, comparing all costs no more
_MEMBERS_AT_ONCE, _VISITORS_AT_ONCE = 256, 1 << 12
_BEST_AT_FIRST = 8  # of each cell; the first visits only have to start the lists, and are made again

# A cell is searched if its centre's cosine reaches a share of the tenth neighbour's, less a slack in standard
# deviations of a random cosine. Tuned on the reference corpus.
_GUIDING_RANK, _SHARE, _SLACK = 10, 0.5, 1.6
_SLACK_WITHOUT_CANDIDATES = 1.25  # such pairs serve only the lists among all rows, which are easier to fill


def rows_that_fit(is_candidate: Array, width: int, job: Job) -> int:
    """Return how many of the first rows the budget can list. They must take in every candidate."""
    room = min(job.memory * _SHARE_OF_BUDGET, (job.memory - PROGRAM_BYTES) * (1 - HELD_SHARE))
    fitting = int(room) // (2 * width + _BYTES_PER_ROW)
    if fitting >= len(is_candidate):
        return len(is_candidate)
    job.note("--memory was too small to list every word's neighbours, so some searches will scan, which is slower.")
    return 0 if is_candidate[fitting:].any() else fitting


def list_neighbours(
    codes: Array, scales: Array, is_candidate: Array, term_words: tuple[Array, Array], job: Job
) -> tuple[Array, Array]:
    """Return each row's nearest among the candidates and among all rows, best first, and padded with -1."""
    vectors, rows = CoarseVectors(codes, scales, job), np.flatnonzero(scales)
    exact_rows = len(codes) if len(codes) <= _ALL_EXACT_ROWS else _FEWEST_EXACT_ROWS
    frequent, rare = rows[rows < exact_rows], rows[rows >= exact_rows]
    best = BestKeys(vectors, is_candidate, term_words, exact_rows)

    def make_visits(visits: Iterable[Visit], only_best: int = 0) -> None:
        def compare(visit: Visit) -> SiftedPairs:
            panels = panels_of(vectors.coarse[visit.members])
            return best.sift(visit, products(vectors.coarse, visit.visitors, panels), only_best)

        for pairs in job.progress("Listing neighbours", job.map(compare, _in_pieces(visits))):
            best.offer(pairs)

    in_cells = rare if len(rare) else frequent  # which then serve only to start the lists well
    # The candidates come first, because they raise the floors of both lists.
    of_kinds = {kind: in_cells[is_candidate[in_cells] == kind] for kind in (CANDIDATE, OTHER)}
    cells = {kind: Cells(vectors, members, rows, job) for kind, members in of_kinds.items() if len(members)}
    # The nearest come first, so that few of the others get into a list only to drop out again.
    for kind_cells in cells.values():
        make_visits(kind_cells.first_visits(), _BEST_AT_FIRST)
    for kind in (OTHER, CANDIDATE):
        make_visits(_with_later_rows(frequent[is_candidate[frequent] == kind], rows))
    for kind, kind_cells in cells.items() if len(rare) else ():
        guides = best.cosines(_GUIDING_RANK)[kind:].max(axis=0)  # the rest matter only where they beat candidates
        slack = np.where(is_candidate | (kind == CANDIDATE), _SLACK, _SLACK_WITHOUT_CANDIDATES)
        make_visits(kind_cells.visits_within(rare, _SHARE * guides - slack / math.sqrt(codes.shape[1])))
    del vectors.coarse  # to make room for the lists
    return best.among_candidates(), best.among_all()


def _with_later_rows(members: Array, rows: Array) -> Iterator[Visit]:
    """Yield visits to some members by every row that is no earlier. A comparison serves both its rows."""
    for some in stretches(len(members), _MEMBERS_AT_ONCE):
        yield Visit(members[some], rows[rows.searchsorted(members[some.start]) :])


def _in_pieces(visits: Iterable[Visit]) -> Iterator[Visit]:
    for members, visitors in visits:
        for some in stretches(len(members), _MEMBERS_AT_ONCE):
            yield from (Visit(members[some], visitors[few]) for few in stretches(len(visitors), _VISITORS_AT_ONCE))
