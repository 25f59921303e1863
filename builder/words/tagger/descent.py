"""The tagger's network in floating point, and gradient descent on it (AdaGrad, with one rate a row)."""

import numpy as np

from wordcompany.builder.words.tagger.letters import FORM, SHAPE
from wordcompany.builder.words.tagger.network import CLASSES, CLAUSE_STATES, MARGIN, NEXT_STATE, PLACES, window
from wordcompany.numeric.instructions import HIDDEN
from wordcompany.numeric.kernel import Array, vector_kernel
from wordcompany.text.tokeniser import FIRST_TOKEN

# Tuned on EWT's development part, and on a held-out quarter of the other treebanks' development parts.
_ROW_RATE, _OUTPUT_RATE = 0.1, 0.005
_FORGET_FORM, _FORGET_FEATURE = 0.2, 0.15  # chances of hiding one, so that unknown words are learnt too
_SURE_ENOUGH = 0.998

# Here the history is a sum of parts, which fill the last rows. All but the first are also by the last class.
_BY_STATE_ALONE = -CLAUSE_STATES
_BY_STATE = _BY_STATE_ALONE - CLAUSE_STATES * CLASSES
_BY_CAPITAL = _BY_STATE - 2 * CLASSES
_BY_CLASS = _BY_CAPITAL - CLASSES**2
_HISTORY_PARTS = 4


class Learner:
    def __init__(
        self, first_rows: Array, has_capital: Array, features: int, wide: int, random: np.random.Generator
    ) -> None:
        self._types, self._random = (first_rows, has_capital, wide), random
        self._rows = np.zeros((features + (PLACES - 1) * wide - _BY_CLASS, HIDDEN), np.float32)
        self._rows[_BY_CLASS:] = random.normal(0, 0.05, (-_BY_CLASS, HIDDEN))
        self._squares = np.full(len(self._rows), 0.01, np.float32)
        self.output = random.normal(0, 0.3, (CLASSES, HIDDEN)).astype(np.float32)

    def learn(self, ids: Array, classes: Array, first_pace: float, last_pace: float) -> None:
        """Make one pass over the tokens. The steps shrink from `first_pace` to `last_pace` times their full size."""
        ids, classes = np.pad(ids, MARGIN), np.pad(classes, MARGIN)
        paces, seed = np.linspace(first_pace, last_pace, len(ids), dtype=np.float32), int(self._random.integers(2**31))
        _learn(ids, classes, paces, *self._types, self._rows, self._squares, self.output, seed)

    @property
    def rows(self) -> Array:
        return self._rows[:_BY_CLASS]

    @property
    def history(self) -> Array:
        return np.asarray(
            self._rows[_BY_CLASS:_BY_CAPITAL].reshape(1, 1, CLASSES, CLASSES, HIDDEN)
            + self._rows[_BY_CAPITAL:_BY_STATE].reshape(2, 1, 1, CLASSES, HIDDEN)
            + self._rows[_BY_STATE:_BY_STATE_ALONE].reshape(1, CLAUSE_STATES, 1, CLASSES, HIDDEN)
            + self._rows[_BY_STATE_ALONE:].reshape(1, CLAUSE_STATES, 1, 1, HIDDEN)
        )


@vector_kernel
def _learn(
    ids: Array,
    classes: Array,
    paces: Array,
    first_rows: Array,
    has_capital: Array,
    wide: int,
    rows: Array,
    squares: Array,
    output: Array,
    seed: int,
) -> None:
    """The classes before a token are the network's own choices, as they will be in use. NONE teaches nothing."""
    np.random.seed(seed)
    active = np.empty(PLACES * first_rows.shape[1] + _HISTORY_PARTS, np.int64)
    hidden, gradient, scores = np.empty(HIDDEN, np.float32), np.empty(HIDDEN, np.float32), np.empty(CLASSES, np.float32)
    cased = state = last = before_last = 0
    for at in range(MARGIN, len(ids) - MARGIN):
        if ids[at] < FIRST_TOKEN:
            cased = state = last = before_last = 0
            continue
        cased |= has_capital[ids[at]]
        active[0] = _BY_CLASS + before_last * CLASSES + last
        active[1] = _BY_CAPITAL + cased * CLASSES + last
        active[2] = _BY_STATE + state * CLASSES + last
        active[3] = _BY_STATE_ALONE + state
        used = _HISTORY_PARTS
        for place, number in enumerate(window(ids[at - 2], ids[at - 1], ids[at], ids[at + 1], ids[at + 2])):
            is_unknown = number >= FIRST_TOKEN and np.random.random() < _FORGET_FORM
            for feature in range(SHAPE if is_unknown else FORM, first_rows.shape[1]):
                row = first_rows[number, feature]
                if row >= 0 and (place == 0 or row < PLACES * wide) and np.random.random() >= _FORGET_FEATURE:
                    active[used] = row + place
                    used += 1
        _forward(rows, active[:used], output, hidden, scores)
        before_last, last = last, 1 + int(scores[1:].argmax())
        state = NEXT_STATE[state, last]
        if classes[at] and scores[classes[at]] < _SURE_ENOUGH:
            scores[classes[at]] -= 1
            _backward(rows, active[:used], output, hidden, scores, gradient, squares, paces[at])


@vector_kernel
def _forward(rows: Array, active: Array, output: Array, hidden: Array, probabilities: Array) -> None:
    hidden[:] = 0
    for row in active:
        for unit in range(len(hidden)):
            hidden[unit] += rows[row, unit]
    for unit in range(len(hidden)):
        hidden[unit] = max(hidden[unit], np.float32(0))
    for word_class in range(CLASSES):
        score = np.float32(0)
        for unit in range(len(hidden)):
            score += hidden[unit] * output[word_class, unit]
        probabilities[word_class] = score
    highest = probabilities.max()
    for word_class in range(CLASSES):
        probabilities[word_class] = np.exp(probabilities[word_class] - highest)
    probabilities /= probabilities.sum()


@vector_kernel
def _backward(
    rows: Array,
    active: Array,
    output: Array,
    hidden: Array,
    errors: Array,
    gradient: Array,
    squares: Array,
    pace: float,
) -> None:
    gradient[:] = 0
    for word_class in range(CLASSES):
        step = np.float32(pace * _OUTPUT_RATE * errors[word_class])
        for unit in range(len(hidden)):
            gradient[unit] += errors[word_class] * output[word_class, unit]
            output[word_class, unit] -= step * hidden[unit]
    square = np.float32(0)
    for unit in range(len(hidden)):
        gradient[unit] *= hidden[unit] > 0
        square += gradient[unit] ** 2
    for row in active:
        squares[row] += square / len(hidden)
        step = np.float32(pace * _ROW_RATE / np.sqrt(squares[row]))
        for unit in range(len(hidden)):
            rows[row, unit] -= step * gradient[unit]
