"""Answers as pandas DataFrames, with the rows and columns of their CSV."""

from typing import Any

lazy import pandas

from wordcompany.declaration import Result
from wordcompany.output.tabular import tabulate


def to_frame(answer: Result) -> Any:
    try:
        frame = pandas.DataFrame  # the first use imports pandas
    except ImportError:
        raise ImportError("to_pandas() needs pandas: pip install 'wordcompany[pandas]'") from None
    columns, records = tabulate(answer)
    return frame({name: _column([record.get(name) for record in records]) for name in columns})


def _column(cells: list[Any]) -> Any:
    """Keep whole numbers and truth values as such where some are missing. pandas would make them floats or objects."""
    kinds = set(map(type, cells)) - {type(None)}
    return pandas.array(cells) if None in cells and kinds in ({int}, {bool}) else pandas.Series(cells)
