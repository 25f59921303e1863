from wordcompany.queries.base import ModelBase


class ExampleQueries(ModelBase):
    pass
