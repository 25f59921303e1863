"""HTML keeps its article and loses what no reader sees, in pages, Markdown and records."""

import io
import zipfile

import pytest

from wordcompany import InputError
from wordcompany.builder.read.documents import epub, markdown, web
from wordcompany.builder.read.documents.document import Document

STORY = "Owls hunt voles."
LONG = " ".join([STORY] * 40)


def read(reader, data):
    return reader.read_prose(Document("a", "html", data, "utf-8", 1 << 30))


@pytest.mark.parametrize(
    ("page", "prose"),
    [
        (f"<head><title>Site</title><section><p>{STORY}", STORY),
        (f"<header><a href=/>Home</a><article>{STORY}</article>", STORY),
        (f"<nav><p>{STORY}", STORY),
        (f"<main><h1>Why owls?</h1></main><p>{STORY}</p><footer>Ours.</footer>", f"Why owls?\n\n{STORY}"),
        (f"<main><p>A teaser.</p></main><p>{LONG}", f"A teaser.\n\n{LONG}"),
        (f"<p>We use cookies on this site.<main>{STORY}</main>Goodbye.", STORY),
        (f"<p>{STORY}<footer>All rights are reserved by the owners of this site.</footer>", STORY),
        (f"<p>Hello.<div class=menu><nav>Home</nav>{LONG}</div>", f"Hello.\n\n{LONG}"),
        (f"<article><header>Owls</header>{STORY}</article>", f"Owls\n\n{STORY}"),
        (f"<body><noscript>Turn scripts on.</noscript><noscript>{LONG}</noscript>", LONG),
        (f"<p>{STORY}<span hidden>Draft</span><div style='top:0; DISPLAY: none'>{LONG}</div>", STORY),
        (f"<div style='display:none'><main>{STORY}</main></div>", STORY),
        (f"<button aria-controls=a>Why?</button><p id=a hidden>{STORY}</p><button>Share</button>", f"Why?\n\n{STORY}"),
        (f"<title/><script src='a.js'/><p hidden=''/>{STORY}", STORY),
        ('Ow<span epub:type="pagebreak">9</span>ls hunt<a epub:type="noteref">*</a> voles.<sup>1,2</sup>', STORY),
        ("<sup>7</sup>Owls<sup>3</sup> km<sup>2</sup> CO<sub>2</sub> <sup>14</sup>C", "Owls km2 CO2 14C"),
        (f"<pre><b><table><td>{STORY}</table></b></pre>", STORY),
    ],
    ids=lambda value: value[:30],
)
def test_a_page_gives_its_article(page, prose):
    assert web.html_prose(page) == prose


def test_chosen_elements_are_left_out():
    assert web.html_prose("Yes<blockquote>No<blockquote>Never</blockquote></blockquote>", "blockquote") == "Yes"


@pytest.mark.parametrize("end", ["</div>", ""])
def test_thousands_of_posts_lose_their_footers(end):
    post = f"<div><p>{STORY}</p><div class=footer><p>{'Signed by me. ' * 50}</div>{end}"
    prose = web.html_prose(post * 5_000)
    assert set(prose.split("\n\n")) == {STORY}


@pytest.mark.parametrize("tag", ["div", "span", "blockquote", "header"])
def test_deep_nesting_loses_nothing(tag):
    assert web.html_prose(f"<{tag}>" * 50_000 + STORY) == STORY


@pytest.mark.parametrize(
    ("data", "prose"),
    [
        ("<meta charset=gb2312>喆".encode("gbk"), "喆"),
        ("<meta charset=latin1>it’s".encode("cp1252"), "it’s"),
        ("<meta charset=latin1>it’s".encode("utf-16"), "it’s"),
        ("<meta charset=utf-16>it’s".encode(), "it’s"),
        ("<meta charset=utf-8>déjà vu ".encode() + b"\xc3", "déjà vu \ufffd"),
    ],
)
def test_charsets_are_those_of_browsers(data, prose):
    assert read(web, data) == prose


@pytest.mark.parametrize(
    "rename", [str, str.upper, "book/{}".format, lambda name: name.replace("/", "\\").replace("é", "e\u0301")]
)
def test_an_epub_may_be_zipped_again(rename):
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": '<package><manifest><item id="1" href="é.xhtml"/></manifest>'
        '<spine><itemref idref="gone"/><itemref idref="1"/></spine></package>',
        "é.xhtml": "<p>Owls <![CDATA[hunt]]> voles.</p>",
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w") as book:
        for name, content in parts.items():
            book.writestr(rename(name), content)
    assert read(epub, data.getvalue()) == STORY


def test_a_page_that_is_not_the_utf8_it_declares_needs_its_encoding(build):
    page = "<meta charset=utf-8><p>café noir".encode("cp1252")
    with pytest.raises(InputError, match="--encoding"):
        build(page, name="a.html")
    assert "café" in build(page, name="a.html", encoding="cp1252")


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("One.\n\n---\nkey: two\n\n---\n\nThree.", "One.\n\nkey: two\n\nThree."),
        ("---\nOwls hunt.\n\n---\nThree.", "Owls hunt.\n\nThree."),
        ("\n---\n# remark\ntitle: Site\n\ntags: [a]\n---\nOne.\n\n---\nTwo.", "One.\n\nTwo."),
        ("+++\ntitle = 'Site'\n+++\nOne.", "One."),
        ("One.\n\nA <nav> or <textarea> holds Vec<T>.\n\nTwo.", "One.\n\nA <nav> or <textarea> holds Vec<T>.\n\nTwo."),
        ("A <script> tag.\n\nOne.\n\n<script>run()</script>", "A <script> tag.\n\nOne."),
    ],
)
def test_markdown_keeps_every_paragraph(text, prose):
    assert read(markdown, text.encode()) == prose


@pytest.mark.parametrize("words", ["if p<q then owls hunt", "if a<b and c>d owls hunt", "owls <!-- hunt", "owls&notes"])
def test_a_record_keeps_what_only_looks_like_markup(build, pairs, words):
    assert pairs(build(f"text\n<i>cats</i> {words}", name="a.csv")) == pairs(build(f"cats {words}"))
