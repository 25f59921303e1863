"""How much of real pages' known text is kept: python benchmarks/kept_text.py TRAFILATURA/tests

For each page, trafilatura's evaldata.json lists passages of its article and passages of its boilerplate.
A page has lost its article when none of the first is kept.
"""

import json
import sys
import unicodedata
from collections import Counter
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from wordcompany.builder.read.documents import web
from wordcompany.builder.read.documents.document import Document
from wordcompany.errors import InputError


def count_found(passages: list[str], text: str) -> int:
    """Count the passages that a text holds, whatever their white space."""
    text, *passages = ("".join(unicodedata.normalize("NFC", each).split()) for each in (text, *passages))
    return sum(passage in text for passage in passages)


def is_in_markup(passages: list[str], path: Path) -> bool:
    """Tell whether any of the passages stands in a page, outside its scripts."""
    tree = LexborHTMLParser(path.read_bytes(), encoding=True)
    tree.strip_tags(["script"])
    return count_found(passages, tree.text()) > 0


def main(folder: Path) -> None:
    paths = {path.name: path for part in ("cache", "eval") for path in (folder / part).iterdir()}
    totals: Counter[str] = Counter()
    for page in json.loads((folder / "evaldata.json").read_bytes()).values():
        if not (path := paths.get(page["file"])) or not page["with"]:
            continue
        try:
            prose = web.read_prose(Document(path.name, "html", path.read_bytes(), "utf-8", sys.maxsize))
        except InputError as error:
            print(f"Refused: {error}")
            totals["refused"] += 1
            continue
        kept = count_found(page["with"], prose)
        if not kept:
            print(f"Lost its article: {path.name}{'' if is_in_markup(page['with'], path) else ' (not in its markup)'}")
        totals.update(pages=1, lost=not kept, article=len(page["with"]), article_kept=kept)
        totals.update(boilerplate=len(page["without"]), boilerplate_kept=count_found(page["without"], prose))
    print(f"{totals['pages']} pages read, {totals['refused']} refused; {totals['lost']} lost their article")
    for kind in ("article", "boilerplate"):
        print(f"Kept {totals[f'{kind}_kept'] / totals[kind]:.1%} of {totals[kind]:,} passages of {kind}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
