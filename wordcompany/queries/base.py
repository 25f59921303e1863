"""The parts of a model that every query reads."""

import numpy as np

from wordcompany.model_file import ModelFile
from wordcompany.vocabulary import Vocabulary


class ModelBase:
    """Each family of queries extends this, and checks the members it needs in its own `__init__`."""

    def __init__(self, file: ModelFile) -> None:
        self.file = file
        self.settings = file.metadata.settings
        self.vocabulary = Vocabulary(file)
        words, contexts = (file.word_count,), (file.context_count,)
        self.contexts = file.strings("contexts", file.context_count)
        self.context_rows = file.array("context_rows", np.int32, contexts, (-1, file.word_count - 1))
        self.context_totals = file.array("context_totals", np.int64, contexts, (0, 2**62))
        self.total = int(self.context_totals.sum())
        self.counts = file.table()
        self.weights = self.counts._replace(data=file.array("data", np.float32, self.counts.data.shape))
        self.norms = file.array("norms", np.float64, words)
        self.self_information = file.array("self_information", np.float64, words)
        self.kl_divergence = file.array("kl_divergence", np.float64, words)
        self.kl_excess = file.array("kl_excess", np.float64, words)
        if self.total <= 0:
            file.refuse("it has no counts")

    def warm_up(self) -> None:
        """Load kernels and lazy tables now, so that a service's first query is as quick as its tenth."""
        self.vocabulary.find(" ")
        self.vocabulary.suggestions("word")
