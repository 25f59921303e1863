from wordcompany.queries.base import ModelBase


class OverviewQueries(ModelBase):
    pass
