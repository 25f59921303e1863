from wordcompany.queries.base import ModelBase


class SenseQueries(ModelBase):
    pass
