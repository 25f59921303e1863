from wordcompany.queries.base import ModelBase


class InferenceQueries(ModelBase):
    pass
