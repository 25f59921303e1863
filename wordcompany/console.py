"""How every command speaks: a user's text stays text, and a failure is one line."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
from click.exceptions import NoArgsIsHelpError

lazy from wordcompany.errors import QueryError, WordCompanyError

_CONTROLS = [*range(32), *range(127, 160)]
_REORDERING = [*range(0x2028, 0x202F), *range(0x2066, 0x206A)]  # these break a line, or turn the rest of it round
_UNDECODED = range(0xD800, 0xE000)  # these stand for the bytes of a file name that is not UTF-8
_UNSAFE = dict.fromkeys([*_CONTROLS, *_REORDERING, *_UNDECODED], "\ufffd")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def printable(text: str) -> str:
    """Replace the characters that a terminal would obey rather than show."""
    return text.translate(_UNSAFE)


def say(line: str) -> None:
    click.echo(printable(line))


def warn(line: str) -> None:
    click.echo(printable(line), err=True)


def print_document(content: bytes) -> None:
    """Print JSON, CSV or the like. A file or a pipe gets it byte for byte, and a terminal as printable lines."""
    if not sys.stdout.isatty():
        click.echo(content, nl=False)
        return
    for line in content.splitlines():
        say(line.decode("utf-8-sig"))


class PlainCommand(click.Command):
    """A command that reports any failure, its subcommands' too, as one printable line."""

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        with _failures_in_one_line():  # --help prints while the arguments are read
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        with _failures_in_one_line():
            return super().invoke(ctx)


@contextmanager
def _failures_in_one_line() -> Iterator[None]:
    try:
        yield
    except NoArgsIsHelpError, click.exceptions.Exit:
        raise
    except click.ClickException as error:
        vars(error)["message"] = printable(error.message)
        raise
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        _drop_pending_output()
        place = error.filename or "the output"
        raise click.ClickException(printable(f"cannot write {place}: {error.strerror}")) from None
    except WordCompanyError as error:
        message = error.problem().sentence() if isinstance(error, QueryError) else str(error)
        raise click.ClickException(printable(message)) from None


def _drop_pending_output() -> None:
    """Discard what standard output cannot take. Python would try it again at exit, and report a second failure."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
