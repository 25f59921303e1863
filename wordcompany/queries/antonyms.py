from wordcompany.queries.base import ModelBase


class AntonymQueries(ModelBase):
    pass
