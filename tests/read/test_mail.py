"""Mail gives its subjects and what its writers wrote, however it is stored."""

import gzip
import io
import sys
import zipfile
from email.message import EmailMessage
from html import escape
from types import SimpleNamespace

import pytest

from wordcompany import limits
from wordcompany.builder.read.mail import mailbox
from wordcompany.builder.read.passages import read_passages
from wordcompany.builder.read.sources import find_sources
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import InputError
from wordcompany.settings import CountSettings

SEPARATOR = b"From ann@example.org Mon Jan  4 10:00:00 2021\n"
HEADERS = "From: Bob <bob@example.org>\nSent: Monday\nTo: Ann\nSubject: Voles\n"
WROTE = "On 4 Jan 2021, at 10:00, Bob <bob@example.org> wrote:"
IN_HTML = escape(WROTE)


def read(location, workers=1, **options):
    """Return the text of each record, and the notes."""
    settings, job = CountSettings(**options), Job(workers)
    passages = read_passages(find_sources([str(location)], settings, job), settings, job)
    records = b"".join(passage.text for passage in passages).decode().split("\0")[:-1]
    return [" ".join(record.split()) for record in records], " ".join(job.notes)


def mail(body, kind="text/plain", subject=""):
    body = body.encode() if isinstance(body, str) else body
    return f"From: ann@example.org\nSubject: {subject}\nContent-Type: {kind}\n\n".encode() + body + b"\n"


def letter(animal):
    message = EmailMessage()
    message["From"], message["Bcc"], message["Subject"] = "ann@example.org", "eve@example.org", f"Re: {animal}"
    message.set_content("They hunt.\n\nFrom Monday at 9:30\nNote: they rest.")
    message.add_attachment("Salaries", filename="pay.txt")
    return message.as_bytes()


LETTERS = [letter("Owls"), letter("Cats")]
MAILBOX = b"".join(SEPARATOR + each + b"\n" for each in LETTERS)
TEXTS = [f"{animal} They hunt. From Monday at 9:30 Note: they rest." for animal in ("Owls", "Cats")]


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("Mail/Inbox", data)
    return file.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        {"Inbox": MAILBOX, "Inbox.msf": b"// <!-- <mdb:mork:z/> -->"},
        {"Inbox": MAILBOX.replace(SEPARATOR, b"From \n").replace(b"\n", b"\r\n")},
        {"Inbox": MAILBOX + SEPARATOR + b"X-Mozilla-Status: 0009\n" + letter("Deleted")},
        {"Sent.mbox/mbox": MAILBOX.replace(b"\nFrom Monday", b"\n>From Monday")},
        {"Inbox": MAILBOX.decode().encode("utf-16")},
        {"list.txt.gz": gzip.compress(MAILBOX)},
        {"export.zip": zipped(MAILBOX)},
        {"cur/1.M2P3.host:2,S": LETTERS[0], "new/4.M5P6.example.org": LETTERS[1], "dovecot-uidlist": b"3 Vabc Nabc"},
        {f"{n}.emlx": b"%d  \n%b<plist>flags</plist>" % (len(each), each) for n, each in enumerate(LETTERS)},
    ],
)
def test_every_way_to_store_mail(tmp_path, write, files):
    for name, data in files.items():
        write(f"mail/{name}", data)
    assert list(filter(None, read(tmp_path / "mail")[0])) == TEXTS


def test_a_piped_mailbox_is_cut_anywhere_and_read_by_processes(monkeypatch):
    monkeypatch.setattr(mailbox, "_BATCH_BYTES", 37)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(MAILBOX * 20)))
    assert read("-", workers=2)[0] == TEXTS * 20


@pytest.mark.parametrize(
    "body",
    [
        f"Yes.\n\n{WROTE}\n> Voles?\n>> Mice?\n\nOwls hunt.",
        "Yes.\n\nOn Mon, Jan 4, 2021 at 10:00 AM Bob <\nbob@example.org> wrote:\n\n> Voles?\nOwls hunt.\n> Mice?",
        "Am 04.01.21 um 10:00 schrieb Bob:\n> Voles?\n>From fields\nYes.\n\nOwls hunt.",
        f"Yes.\nOwls hunt.\n\n________________\n{HEADERS}\nVoles?",
        "Yes.\nOwls hunt.\n\nVon: Bob\nGesendet: Montag\nAn: Ann\nBetreff: Voles\n\nVoles?",
        f"Yes.\n-----Original Message-----\n{HEADERS}\n> Voles?\n\nOwls hunt.",
        f"Yes. Owls hunt.\n\n---------- Forwarded message ---------\n{HEADERS}\nVoles?",
        f"Yes. Owls hunt.\n\n{WROTE}\n\nVoles?",
        f"{WROTE}\n\nYes. Owls hunt.",
        "Yes. Owls hunt.\n\nDate: Monday\nSubject: Voles\nFrom: Bob\n\nVoles?",
        "Yes. Owls hunt.\n04.01.2021 10:00 Bob <\nbob@example.org> написал:\n> Voles?",
        "Yes.\nbegin 644 pay.txt\n#0V%T\n`\nend\nOwls hunt.",
    ],
)
def test_only_the_writers_text_is_kept(write, body):
    assert read(write("a.eml", mail(body)))[0] == ["Yes. Owls hunt."]


@pytest.mark.parametrize(
    "body",
    [
        f'Yes.<div>{IN_HTML}</div><blockquote type="cite">Voles?<blockquote type="cite">Mice?</blockquote></blockquote>'
        "Owls hunt.",
        f'<div class="gmail_quote"><div>{IN_HTML}</div><blockquote class="gmail_quote">Voles?</blockquote>Yes.</div>'
        "<blockquote>Owls hunt.</blockquote>",
        f"<p>Yes.</p>{IN_HTML}<br><blockquote>Voles?</blockquote><pre>Owls\nhunt.</pre>",
        "<p>Yes. Owls hunt.</p><hr><b>From:</b> Bob<br><b>Sent:</b> Monday<br><b>Subject:</b> Voles<p>Voles?",
    ],
)
def test_only_the_writers_html_is_kept(write, body):
    assert read(write("a.eml", mail(body, "text/html")))[0] == ["Yes. Owls hunt."]


@pytest.mark.parametrize(
    "body",
    [
        "From: York\nTo: Leeds\nDate: Monday\nCome along.",
        "To: Staff\nFrom: Ann\nSubject: Owls\n\nThey hunt.",
        "We saw\n>50 owls.",
        "In 1859 Darwin wrote:\nOwls hunt.",
    ],
)
def test_text_that_only_resembles_a_quotation_stays(write, body):
    assert read(write("a.eml", mail(body)))[0] == [" ".join(body.split())]


def test_text_around_a_picture_is_read_once(write):
    message = EmailMessage()
    message.set_content("Before.")
    message.add_alternative("<p>Before.</p>", subtype="html")
    message.add_attachment(b"PNG", "image", "png", disposition="inline")
    message.add_attachment("After.", disposition="inline")
    message.add_attachment("Salaries", disposition="inline", filename="pay.txt")
    message.add_attachment(EmailMessage(), disposition="inline")
    assert read(write("a.eml", message.as_bytes()))[0] == ["Before. After."]


@pytest.mark.parametrize(
    ("label", "encoding"), [("latin1", "cp1252"), ("US-ASCII", "utf-8"), ("x-unknown", "utf-8"), ("gb2312", "gbk")]
)
def test_labels_mean_what_they_do_on_the_web(write, label, encoding):
    subject = f"=?{label}?q?{''.join(f'={byte:02X}' for byte in 'Zoé’s'.encode(encoding))}?= café"
    data = mail("Zoé’s owl".encode(encoding), f"text/plain; charset={label}", subject)
    assert read(write("a.eml", data)) == (["Zoé’s café Zoé’s owl"], "")


def test_flowed_lines_are_joined(write):
    data = mail("Owls hu \nnt.", "text/plain; format=flowed; delsp=yes")
    assert read(write("a.eml", data))[0] == ["Owls hunt."]


def test_bad_mail_is_named_and_does_not_fail_its_mailbox(write):
    damaged = mail("--B\nContent-Type: image/png\n\nAAAA", "multipart/mixed; boundary=A")
    path = write("a.mbox", SEPARATOR + damaged + SEPARATOR + mail(b"caf\xe9") + MAILBOX)
    texts, notes = read(path)
    assert texts == ["", "caf\ufffd", *TEXTS]
    assert "skipped: a.mbox (message 1)" in notes
    assert "--encoding): a.mbox (message 2)" in notes
    assert read(path, encoding="cp1252")[0][1] == "café"


def test_the_limit_is_on_a_message_and_not_on_its_mailbox(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 2_000)
    assert read(write("a.mbox", MAILBOX * 10))[0] == TEXTS * 10
    with pytest.raises(InputError, match="a message past the limit"):
        read(write("b.mbox", SEPARATOR + mail("owl " * 1_000)))


def test_messages_joined_without_separators_are_not_lost_in_silence(build):
    mail = "Message-ID: <{0}@example.org>\nFrom: a@example.org\nTo: b@example.org\nSubject: Ice\n\nThe {0} swims.\n\n"
    joined = mail.format("otter") + mail.format("beaver")
    assert "--format text" in build(joined, name="mails.txt").notes
    assert "beaver" in build(joined, name="mails.txt", format="text")
