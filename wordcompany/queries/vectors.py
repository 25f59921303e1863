from wordcompany.queries.base import ModelBase


class VectorQueries(ModelBase):
    pass
