"""Taking a PDF apart, and putting several together."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from pypdf import PageObject, PdfReader, PdfWriter


class Pdf(NamedTuple):
    """If it was parted from others, `pages` are its own in the file whose fonts they share."""

    content: bytes
    pages: Sequence[PageObject] = ()


def parted(joint: bytes, lengths: Iterable[int]) -> Iterator[Pdf]:
    """Into files of so many pages each."""
    pages = list(PdfReader(io.BytesIO(joint)).pages)
    for start, end in pairwise(accumulate(lengths, initial=0)):
        writer = PdfWriter()
        for page in pages[start:end]:
            writer.add_page(page)
        yield Pdf(_bytes_of(writer), pages[start:end])


def piled(pdfs: Sequence[Pdf]) -> bytes:
    """One file to print. On both sides, no two share a leaf, unless each has only the one page."""
    pile = PdfWriter()
    for pdf in pdfs:
        pages = pdf.pages or PdfReader(io.BytesIO(pdf.content)).pages
        for page in pages:
            pile.add_page(page)
        if len(pages) > 1 and len(pages) % 2:
            pile.add_blank_page()
    if not all(pdf.pages for pdf in pdfs):
        # Or each would bring its own copy of the fonts.
        pile.compress_identical_objects()
    return _bytes_of(pile)


def _bytes_of(writer: PdfWriter) -> bytes:
    writer.write(file := io.BytesIO())
    return file.getvalue()
