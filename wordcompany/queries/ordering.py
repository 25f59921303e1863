from wordcompany.queries.base import ModelBase


class OrderingQueries(ModelBase):
    pass
