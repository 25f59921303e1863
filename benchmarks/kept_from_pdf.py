"""How much of each PDF's known text the reader keeps, beside the raw text of its library.

Each of FOLDERS is searched for PDFs, plain or gzipped, with their source beside them: LaTeX, OpenDocument or HTML.
The source's paragraphs are the known text. A pair of neighbouring words is kept only if it stays in one paragraph.
"""

import gzip
import re
import unicodedata
import zipfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

import click
import lxml.etree
import lxml.html
import pypdfium2

from wordcompany import InputError
from wordcompany.builder.read.documents import pdf
from wordcompany.builder.read.documents.document import Document

type Counts = Counter[tuple[str, ...]]


def source_paragraphs(path: Path) -> list[str]:
    if path.suffix == ".tex":  # what a command prints is not known
        lines = ("" if "\\" in line else line for line in path.read_text().split("\n"))
        return "\n".join(lines).split("\n\n")
    if path.suffix == ".odt":
        root = lxml.etree.fromstring(zipfile.ZipFile(path).read("content.xml"))
        return [" ".join(map(str, paragraph.itertext())) for paragraph in root.iter("{*}p", "{*}h")]
    page = lxml.html.parse(path)
    return [each.text_content() for each in page.xpath("//p[not(@class='header') and not(../@class='header')]")]


def words_and_pairs(paragraphs: list[str]) -> tuple[Counts, Counts]:
    words = [re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", each).lower()) for each in paragraphs]
    return Counter((word,) for each in words for word in each), Counter(
        pair for each in words for pair in pairwise(each)
    )


def our_paragraphs(name: str, data: bytes) -> list[str]:
    try:
        return pdf.read_prose(Document(name, "pdf", data, "utf-8", 10**9)).split("\n\n")
    except InputError:
        return []


def shares(kept: list[int], known: list[int]) -> str:
    words, pairs, raw_words, raw_pairs = (f"{a / max(b, 1):.1%}" for a, b in zip(kept, known * 2, strict=True))
    return f"{known[0]:,} words, kept {words}, pairs {pairs}; PDFium alone {raw_words}, {raw_pairs}"


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    all_kept, all_known = [], []
    for path in sorted(path for folder in folders for name in ("*.pdf", "*.pdf.gz") for path in folder.rglob(name)):
        sources = (each for ending in ("tex", "odt", "html") for each in path.parent.rglob(f"*.{ending}"))
        known = words_and_pairs([each for source in sources if source.is_file() for each in source_paragraphs(source)])
        if not known[0]:
            continue
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        try:
            raw = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data))
        except pypdfium2.PdfiumError as error:
            print(f"{path.name}: {error}")
            continue
        found = *words_and_pairs(our_paragraphs(path.name, data)), *words_and_pairs([raw])
        all_kept.append([(counts & wanted).total() for counts, wanted in zip(found, known * 2, strict=True)])
        all_known.append([counts.total() for counts in known])
        print(f"{path.name}: {shares(all_kept[-1], all_known[-1])}")
    kept, total = ([sum(column) for column in zip(*rows, strict=True)] for rows in (all_kept, all_known))
    print(f"All {len(all_kept)} files: {shares(kept, total)}")


if __name__ == "__main__":
    main()
