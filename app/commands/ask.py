"""The commands that answer queries. Three everyday ones take any number of words, and the rest follow their routes."""

from typing import Any, cast

import click

from wordcompany import limits
from wordcompany.app.commands.derived import BY_COMMAND, QueryCommand
from wordcompany.declaration import Arguments, Result
from wordcompany.queries.search import SearchLines


class _Similar(QueryCommand):
    def __init__(self) -> None:
        super().__init__("similar", BY_COMMAND["similar-batch"])
        self.help = "The neighbours of each word, or of their sum."
        self.params += [
            click.Option(["--sum", "summed"], is_flag=True, help="Add the words up."),
            click.Option(["--minus"], multiple=True, metavar="WORD", help="Add the words up, and subtract this one."),
        ]

    def answer(self, subject: Any, given: Arguments) -> Result:
        summed, minus = given.pop("summed"), given.pop("minus")
        if not summed and not minus:
            return super().answer(subject, given)
        given.update(positive=given.pop("words"), negative=minus)
        return QueryCommand("similar", BY_COMMAND["similar"]).answer(subject, given)


class _Search(QueryCommand):
    def __init__(self) -> None:
        super().__init__("search", BY_COMMAND["search"])
        self.params.append(click.Option(["--all", "whole"], is_flag=True, help="List every line, in place of -k."))

    def answer(self, subject: Any, given: Arguments) -> Result:
        if not given.pop("whole"):
            return super().answer(subject, given)
        given["topn"] = limits.MAX_RESULTS
        lines = cast(SearchLines, super().answer(subject, given))
        for offset in range(lines.offset + limits.MAX_RESULTS, lines.total, limits.MAX_RESULTS):
            lines.examples += cast(SearchLines, super().answer(subject, given | {"offset": offset})).examples
        return lines


def command_names() -> list[str]:
    return sorted({*BY_COMMAND, "order"})


def command(name: str) -> click.Command | None:
    if name == "similar":
        return _Similar()
    if name == "search":
        return _Search()
    if name == "content":
        return QueryCommand(name, BY_COMMAND["content-batch"], top=5)
    if name == "order":
        return QueryCommand(name, BY_COMMAND["order-pair-batch"])
    return QueryCommand(name, BY_COMMAND[name]) if name in BY_COMMAND else None
