from wordcompany.queries.base import ModelBase


class TaxonomyQueries(ModelBase):
    pass
