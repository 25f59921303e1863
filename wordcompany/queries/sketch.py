from wordcompany.queries.base import ModelBase


class SketchQueries(ModelBase):
    pass
