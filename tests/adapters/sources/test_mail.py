from datetime import date
from email.message import EmailMessage

import pytest

from tests.adapters.sources.reading import read, refusal

OFFER = "As we said when we spoke on Monday, the yearly price for the whole café is 18400 €."


def mail(**headers):
    message = EmailMessage()
    for name, value in headers.items():
        message[name] = value
    return message


@pytest.mark.parametrize("transfer", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "windows-1252", "iso-8859-15"])
def test_a_mail_reads_as_its_reader_sees_it(transfer, charset):
    message = mail(From="Zoë <z@example.org>", Date="Fri, 01 Mar 2024 10:00:00 +0000", Received="by a server")
    message.set_content(OFFER, charset=charset, cte=transfer)
    document = read("a.eml", bytes(message))
    assert document.text == f"From: Zoë <z@example.org>\nDate: Fri, 01 Mar 2024 10:00:00 +0000\n\n{OFFER}"
    assert document.published == date(2024, 3, 1)


def test_the_html_part_is_read_and_attachments_are_counted():
    message = mail(From="z@example.org")
    message.set_content("It costs 90 140.")
    message.add_alternative("<p>It costs <s>90</s> 140.</p>", subtype="html")
    message.add_attachment(b"%PDF-", "application", "pdf", filename="terms.pdf")
    document = read("a.eml", bytes(message))
    assert document.text == "From: z@example.org\n\nIt costs 140."
    assert document.title == "a.eml (1 attachment not read)"


def test_a_wiki_page_exported_to_word_is_its_page_without_the_day_of_the_export():
    message = mail(Date="Fri, 01 Mar 2024 10:00:00 +0000", Subject="Exported From Confluence")
    message.add_related(f"<html><h1>Offer</h1><p>{OFFER}", subtype="html", cte="quoted-printable")
    message.add_related(b"\x89PNG", "application", "octet-stream")
    message["MIME-Version"] = "1.0"
    document = read("Offer.doc", bytes(message))
    assert (document.title, document.text, document.published) == ("Offer.doc", f"# Offer\n\n{OFFER}", None)


def test_an_encrypted_mail_is_refused():
    message = mail(From="z@example.org")
    message.set_content(b"\x30\x80", "application", "pkcs7-mime")
    assert "encrypted" in refusal("a.eml", bytes(message)).message


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "  \n"])
def test_a_wrapped_figure_stays_whole_however_the_lines_end(line_end):
    lines = (
        "Subject: Price",
        "MIME-Version: 1.0",
        "Content-Transfer-Encoding: quoted-printable",
        "",
        "It is 18=",
        "400.",
    )
    assert read("export.doc", line_end.join(lines)).text == "It is 18400."


def test_the_text_after_an_attachment_is_read_as_apple_mail_writes_it():
    message = mail(From="z@example.org")
    message.set_content("We accept")
    message.add_attachment(b"%PDF-", "application", "pdf", filename="terms.pdf", disposition="inline")
    message.add_attachment("if it is under 40 €.", charset="windows-1252", disposition="inline")
    message.add_attachment("A log.", filename="log.txt")
    document = read("a.eml", bytes(message))
    assert " ".join(document.text.split()) == "From: z@example.org We accept if it is under 40 €."
    assert document.title == "a.eml (2 attachments not read)"


@pytest.mark.parametrize("sender", ["z@example.org, <", "Ann Lee </O=EXCHANGE/OU=X/CN=ANN>"])
def test_an_odd_address_is_shown_as_it_is_written(sender):
    head = f"From: {sender}\nTo: Bob\nCc: legal@example.org\nDate: Fri, 01 Mar 2019 10:00:00 +0000\n"
    document = read("a.eml", f"{head}\nHello.")
    assert (document.text, document.published) == (f"{head}\nHello.", date(2019, 3, 1))


def test_a_mail_that_only_forwards_another_says_what_to_add():
    forwarded, message = mail(From="v@example.org"), mail(From="z@example.org")
    forwarded.set_content(OFFER)
    message.set_content("")
    message.add_attachment(forwarded)
    assert "Add its attachments" in refusal("a.eml", bytes(message)).message


def test_a_figure_that_was_wrapped_in_flowed_text_stays_whole():
    head = b"From: z@example.org\r\nContent-Type: text/plain; format=flowed; delsp=yes\r\n\r\n"
    assert read("a.eml", head + b"It costs 184 \r\n00 a  \r\nyear.").text.endswith("It costs 18400 a year.")
