from wordcompany.queries.base import ModelBase


class SimilarityQueries(ModelBase):
    pass
