"""Every kind of document gives the counts of its prose."""

import io
import sys
import textwrap
import zipfile

import distributed
import docx
import pytest

from wordcompany import InputError, SettingsError
from wordcompany.builder.read.documents import extraction

PROSE = "Café cats\n\nOld cats chase mice in barns.\n\nDogs bark\n\nOwls hunt voles."
HTML = """<!DOCTYPE html><html><head><title>Site</title><style>p{top:0}</style><script src="a.js"/></head>
<body>
<header>Banner</header><div class="navheader"><a href="up.html">Up</a></div><nav>Home</nav><!-- remark -->
<h1>Caf&eacute; cats<a class="headerlink" href="#">link</a></h1>
<p class="x">Old <b>c</b>ats<sup><a href="#n">1</a></sup>
<a href="https://example.org/x">chase</a>&nbsp;mice in <code>barns</code>. https://example.org/y<pre>int main</pre>
<table><tr><td>Dogs bark<td>Owls hunt voles.</table><script>var x</script><footer>Contact</footer></body></html>"""
MARKDOWN = """---
title: Site
---
# Café cats {#anchor}

Old *cats* [chase][target]
mice in `barns`. ![picture](a.png) <!-- remark --> {% include box.html %}

```c
int main
```

- Dogs bark

!!! note
    Owls hunt <b>voles</b>.

[target]: other/page.html
"""
RST = """:orphan:

.. _label:

Café cats
=========

Old *cats* :ref:`chase <target>`
`mice <other/page.html>`_ in :func:`~barns`. :ref:`bare-target`

.. code-block:: c

   int main

.. include:: other.txt

.. py:function:: signature(x)
   :noindex:

   Dogs bark

.. note:: Owls hunt
   voles.

.. a remark
"""
MAIL = """From: ann@example.org
Subject: =?utf-8?q?Caf=C3=A9_cats?=
Content-Type: text/plain; charset=utf-8
Content-Transfer-Encoding: quoted-printable

Old cats ch=
ase mice in barns.
> An earlier message

Dogs bark

Owls hunt voles.
"""
TEI = """<?xml version="1.0"?><TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Edition</title></teiHeader>
<text><body><div><head>Café cats</head><p>Old <choice> <sic>cast</sic> <corr>cats</corr> </choice> cha-
<lb break="no"/>se<note>Owls hunt voles.</note> <fw>12</fw><pb n="12"/>mice<lb/>in <del>sheds</del> barns.</p>
<ab><w>Dogs</w><w>bark</w></ab></div></body></text></TEI>"""


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def epub(**more):
    container = '<container><rootfiles><rootfile full-path="book/a.opf"/></rootfiles></container>'
    package = """<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="1" href="a%20b.xhtml"/>
    <item id="2" href="toc.xhtml" properties="nav"/></manifest>
    <spine><itemref idref="2"/><itemref idref="1"/></spine></package>"""
    pages = {"book/a b.xhtml": HTML, "book/toc.xhtml": "<p>Contents</p>"}
    return zipped({"META-INF/container.xml": container, "book/a.opf": package} | pages | more)


def word():
    document = docx.Document()
    document.sections[0].header.add_paragraph("Draft")
    document.add_heading("Café cats")
    paragraph = document.add_paragraph("Old c")
    paragraph.add_run("ats\tchase mice in barns.").bold = True
    paragraph.add_run(" secret").font.hidden = True
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Dogs bark", "Owls hunt voles."
    document.save(data := io.BytesIO())
    return data.getvalue()


def pdf(*pages):
    """Each page is a list of heights and lines, set in Courier."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        stream = " ".join(f"BT /F 10 Tf 50 {height} Td ({line}) Tj ET" for height, line in page)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F{font}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")


DOCUMENTS = {
    "a.html": HTML,
    "page": HTML,
    "latin.html": ('<meta charset="iso-8859-1">' + HTML.replace("&eacute;", "é")).encode("cp1252"),
    "main.htm": "<div>Menu</div><main>" + "".join(f"<p>{line}" for line in PROSE.split("\n\n")) + "</main>Contact",
    "a.md": MARKDOWN,
    "a.rst": RST,
    "a.xml": TEI,
    "p4.xml": TEI.replace('TEI xmlns="http://www.tei-c.org/ns/1.0"', "TEI.2").replace("/TEI>", "/TEI.2>"),
    "entities.xml": TEI.replace("<TEI ", '<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY dagger "Old">]><TEI ')
    .replace("é", "&eacute;")
    .replace("Old ", "&dagger; "),
    "a.epub": epub(),
    "a.eml": MAIL,
    "a.mbox": f"From ann Mon Jan  4 10:00:00 2021\n{MAIL}\nFrom bob Mon Jan  4 11:00:00 2021\nTo: ann\n\n> Dogs bark",
    "a.mhtml": f"From: <Saved>\nContent-Type: text/html\n\n{HTML}",
    "a.docx": word(),
    "a.pdf": pdf([(600 - 30 * number, line) for number, line in enumerate(PROSE.split("\n\n"))]),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_one_text_in_every_kind_of_document(build, pairs, name):
    model = build(DOCUMENTS[name], name=name)
    assert pairs(model) == pairs(build(PROSE))
    assert len(model) == len(build(PROSE))


def test_a_pdf_loses_its_running_heads_and_keeps_its_paragraphs(build, pairs):
    paragraphs = [
        f"The {animal} walked to the river, and Anna followed it through the meadow. " * 5 + "It was late."
        for animal in ("cat", "dog", "goat")
    ]
    lines = "\n\n".join(textwrap.fill(each, 60) for each in paragraphs).replace("river, and\n", "ri-\nver, and ")
    lines = lines.split("\n")
    pages = [
        [(770, "A Book of Animals"), *((700 - 12 * n, line) for n, line in enumerate(lines[at : at + 9])), (30, at)]
        for at in range(0, len(lines), 9)
    ]
    assert pairs(build(pdf(*pages), name="a.pdf")) == pairs(build("\n".join(paragraphs)))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.rtf", r"{\rtf1 cats}", "RTF"),
        ("a.txt", r"{\rtf1 cats}", "RTF"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nCats sleep", "subtitle"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "old Word"),
        ("a.xml", "<rss><item>cats</item></rss>", "other XML"),
        ("a.pdf", pdf([], []), "scanned PDF"),
        ("a.pdf", b"%PDF-1.4 and no more", "as PDF"),
        ("a.docx", DOCUMENTS["a.docx"][:500], "as DOCX"),
        ("a.xml", TEI[:-20], "as TEI.*line 4"),
        ("a.xml", '<!DOCTYPE TEI [<!ENTITY e SYSTEM "other.txt">]><TEI><p>cats &e;</p></TEI>', "as TEI"),
        ("a.epub", epub(**{"META-INF/encryption.xml": '<e><CipherReference URI="book/a%20b.xhtml"/></e>'}), "DRM"),
    ],
    ids=lambda value: str(value)[:10],
)
def test_what_cannot_be_read_is_named(build, name, content, cause):
    with pytest.raises(InputError, match=rf"{name}.*{cause}"):
        build(content, name=name)


def test_a_missing_extra_is_named(build, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(SettingsError, match=r"PDF needs .*\[documents\]"):
        build(DOCUMENTS["a.pdf"], name="a.pdf", skip_broken=True)


def test_a_document_too_large_for_the_budget_is_refused(build):
    with pytest.raises(InputError, match=r"a\.rst would not fit in --memory 512MB"):
        build("cats chase mice\n" * 200_000, name="a.rst", memory="512MB")


def test_broken_files_stop_the_build_or_are_skipped_whole(build, pairs, write, monkeypatch):
    monkeypatch.setattr(extraction, "_SECONDS_WORTH_PROCESSES", 0)
    folder = write("folder/good.html", HTML).parent
    write("folder/bad.pdf", b"%PDF-1.4")
    with pytest.raises(InputError, match=r"bad\.pdf.*--skip-broken"):
        build(folder, workers=1)
    write("folder/bad.txt", b"words that come first\n" * 20_000 + b"\xff")
    write("folder/bad.zip", b"PK")
    model = build(folder, skip_broken=True, workers=2)
    assert pairs(model) == pairs(build(PROSE))
    assert all(name in model.notes for name in ("bad.pdf", "bad.txt", "bad.zip"))


def test_documents_are_extracted_on_a_cluster(build, pairs, write, monkeypatch):
    workers, extract = [], extraction._extract

    def on_a_worker(document):
        workers.append(distributed.get_worker())
        return extract(document)

    monkeypatch.setattr(extraction, "_extract", on_a_worker)
    path = write("a.zip", zipped({"a.pdf": DOCUMENTS["a.pdf"], "b.md": MARKDOWN}))
    with distributed.LocalCluster(1, processes=False, dashboard_address=None, scheduler_port=0) as cluster:
        assert pairs(build(path, scheduler=cluster.scheduler_address)) == pairs(build(PROSE, PROSE))
    assert len(workers) == 2
