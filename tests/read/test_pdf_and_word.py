"""PDF and DOCX give the text that their reader sees, and say what they cannot give."""

import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from wordcompany import InputError
from wordcompany.builder.read.documents import pdf, word
from wordcompany.builder.read.documents.document import Document

LINES = "The heron stands in the shallows and waits for", "the small fish that come up with the evening", "tide."
SENTENCE = " ".join(LINES)
SCAN = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q "
BIRDS = ["heron", "egret", "crane", "stork", "ibis", "rail", "coot", "grebe", "snipe", "tern", "gull", "skua"]


def pdf_file(*pages, rotation=0):
    """Each page is its content. The font's code 200 stands for U+2010, and 201 for nothing."""
    codes = "1 beginbfrange <20> <7E> <0020> endbfrange 2 beginbfchar <C8> <2010> <C9> <0000> endbfchar"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding/ToUnicode 3 0 R>>"
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>", stream(codes)]
    for page in pages:
        layout = f"/MediaBox[0 0 600 800]/Rotate {rotation}/Resources<</Font<</F{font}>>>>"
        objects += f"<</Type/Page/Parent 2 0 R{layout}/Contents {len(objects) + 2} 0 R>>", stream(page)
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def stream(content):
    return f"<</Length {len(content)}>>stream\n{content}\nendstream"


def text(*lines, at=500, size=10):
    return f"BT /F {size} Tf {1.2 * size} TL 50 {at} Td {' T* '.join(f'({line}) Tj' for line in lines)} ET "


def shifted(characters, rise=4):
    return f") Tj /F 6 Tf {rise} Ts ({characters}) Tj /F 10 Tf 0 Ts ("


def read(data):
    reader = pdf if data.startswith(b"%PDF") else word
    document = Document("a", "pdf" if reader is pdf else "docx", data, "utf-8", 10**9, [])
    return [each for each in reader.read_prose(document).split("\n\n") if each], document.notes


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"The heron{shifted('3')} waits.{shifted('14,15')} It eats.", "The heron waits. It eats."),
        (f"It left in 1990{shifted('12')} for good.", "It left in 1990 for good."),
        (f"It weighs 1.75{shifted('3')} kg.", "It weighs 1.75 kg."),
        (f"{shifted('7')}See the map.", "See the map."),
        (f"A pond of 9 m{shifted('2')} in 4 km{shifted('2')} of fen", "A pond of 9 m2 in 4 km2 of fen"),
        (f"Both H{shifted('2', -3)}O and CO{shifted('2', -3)} leave it.", "Both H2O and CO2 leave it."),
        ("Both H5N1 and sha256 stay.", "Both H5N1 and sha256 stay."),
    ],
)
def test_note_marks_go_but_powers_and_subscripts_stay(line, expected):
    assert read(pdf_file(text(line))) == ([expected], [])


def test_a_subscript_that_is_placed_apart_does_not_end_its_line():
    pieces = text("Reeds take up CO") + "BT /F 6 Tf 131 496 Td (2) Tj ET BT /F 10 Tf 138 500 Td (by day.) Tj ET"
    assert read(pdf_file(pieces))[0] == ["Reeds take up CO2 by day."]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("turn", ["1 0 0 1 0 0", "0 1 -1 0 600 0", "-1 0 0 -1 600 800", "0 -1 1 0 0 800"])
def test_a_page_reads_the_same_however_it_is_turned(rotation, turn):
    assert read(pdf_file(f"{turn} cm {text(*LINES)}", rotation=rotation))[0] == [SENTENCE]


@pytest.mark.parametrize("hyphen", ["-", r"\310"])
def test_a_divided_word_is_joined(hyphen):
    page = text(f"The heron is a migra{hyphen}", "tory bird.") + text("A wide line of small print. " * 3, at=300)
    assert read(pdf_file(page))[0][0] == "The heron is a migratory bird."


def test_words_with_unreadable_characters_are_left_out_and_noted(build):
    model = build(pdf_file(text(r"The heron \311nds a \311sh in the re\311ection.")), name="birds.pdf")
    assert set(model.index_to_key) == {"the", "heron", "a", "in"}
    assert "unreadable characters: birds.pdf (3 in all)" in model.notes


def test_slides_keep_their_titles_and_lose_their_footers():
    titles = ["Method"] * 3 + ["Step 1", "Step 2", "Step 3"] + [bird.title() for bird in BIRDS[6:]]
    bodies = [f"We saw one {bird}." for bird in BIRDS]
    slides = [
        SCAN + text(title, at=750, size=24) + text(body, size=14) + text("Bird Club", at=20)
        for title, body in zip(titles, bodies, strict=True)
    ]
    assert read(pdf_file(*slides)) == ([line for pair in zip(titles, bodies, strict=True) for line in pair], [])


def test_a_head_that_does_not_recur_goes_only_if_it_repeats_a_title_or_numbers_its_page():
    heads = ["Waders"] * 6 + ["Gulls", "Divers 8", "A line of its own."]
    pages = [text(head, at=770) + text(*LINES) + text(page, at=20) for page, head in enumerate(heads, 1)]
    pages[6] += text("Gulls", at=300, size=20)
    paragraphs, _ = read(pdf_file(*pages))
    assert [each for each in paragraphs if each != SENTENCE] == ["Gulls", "A line of its own."]


def test_a_partly_scanned_file_keeps_its_text_and_is_noted(build):
    model = build(pdf_file(text(*LINES), *[SCAN + text("Town archive", at=20)] * 19), name="deeds.pdf")
    assert "heron" in model
    assert "archive" not in model
    assert "deeds.pdf (19 of 20 pages are pictures)" in model.notes


@pytest.mark.parametrize("stamps", [["Scanned with Lens"], ["Town archive, leaf 1", "Town archive, leaf 2"]])
def test_a_stamp_is_not_the_text_of_a_scan(stamps):
    with pytest.raises(InputError, match=f"{len(stamps)} of {len(stamps)} pages are pictures"):
        read(pdf_file(*(SCAN + text(stamp, at=20) for stamp in stamps)))


def test_a_scan_among_other_files_is_skipped_and_listed(build, write):
    write("folder/scans.pdf", pdf_file(SCAN, SCAN))
    with pytest.raises(InputError, match="pages are pictures"):
        build(write("folder/scan.pdf", pdf_file(SCAN)).parent)
    model = build(write("folder/prose.pdf", pdf_file(text(*LINES))).parent)
    assert "heron" in model
    assert "scan.pdf as PDF: 1 of 1 pages are pictures" in model.notes


def saved(document):
    document.save(data := io.BytesIO())
    return data.getvalue()


def docx_file(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return document


def test_styles_hide_text_as_they_do_in_word():
    document = docx_file("Herons wait.")
    key, heir, shown = (document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH) for name in ("Key", "Heir", "Shown"))
    key.font.hidden, heir.base_style, shown.base_style, shown.font.hidden = True, key, key, False
    document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.add_paragraph("secret", heir).add_run("Cranes dance.").font.hidden = False
    document.add_paragraph("Storks nest.", shown).add_run("secret", "Aside")
    assert read(saved(document))[0] == ["Herons wait.", "Cranes dance.", "Storks nest."]


def test_typed_note_marks_go_but_powers_stay():
    document = docx_file("Herons")
    for raised, plain in [("3,4", " need 2 km"), ("2", " by the 5"), ("th", " week.")]:
        document.paragraphs[0].add_run(raised).font.superscript = True
        document.paragraphs[0].add_run(plain)
    assert read(saved(document))[0] == ["Herons need 2 km2 by the 5th week."]


def embedding(content_type, content):
    document = docx_file("Before.", "After.")
    part = Part(PackURI("/word/chunk.dat"), content_type, content, document.part.package)
    link = document.part.relate_to(part, "http://schemas.openxmlformats.org/officeDocument/2006/relationships/aFChunk")
    document.paragraphs[0]._p.addnext(OxmlElement("w:altChunk", {qn("r:id"): link}))
    return saved(document)


@pytest.mark.parametrize(
    ("content_type", "content"),
    [
        ("text/html", "<p>Café <b>owls</b>.".encode("utf-16")),
        ("text/plain", "Café owls.".encode()),
        ("message/rfc822", "Content-Type: text/html; charset=utf-8\n\n<p>Café owls.".encode()),
        ("application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml", None),
        ("application/vnd.openxmlformats-officedocument.wordprocessingml.document", None),
    ],
)
def test_an_embedded_file_is_read_in_its_place(content_type, content):
    content = content or saved(docx_file("Café owls."))
    assert read(embedding(content_type, content)) == (["Before.", "Café owls.", "After."], [])


def test_embedded_rtf_is_noted():
    paragraphs, [(_, detail)] = read(embedding("application/rtf", rb"{\rtf1 owls}"))
    assert (paragraphs, detail) == (["Before.", "After."], "application/rtf")


def test_strict_open_xml_is_read():
    usual = zipfile.ZipFile(io.BytesIO(embedding("text/html", b"<p>Owls.")))
    with zipfile.ZipFile(data := io.BytesIO(), "w") as strict:
        for name in usual.namelist():
            content = usual.read(name)
            for family in (b"wordprocessingml", b"officeDocument"):
                content = content.replace(
                    b"schemas.openxmlformats.org/%b/2006" % family, b"purl.oclc.org/ooxml/" + family
                )
            strict.writestr(name, content)
    assert read(data.getvalue())[0] == ["Before.", "Owls.", "After."]
