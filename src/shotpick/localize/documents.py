"""A file to translate, in any format. Each format is imported on demand: plain text needs no XML."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from shotpick.corpus.datafile import DataFile
from shotpick.corpus.read import XLIFF_FORMATS, holds_both_languages
from shotpick.errors import ShotpickError

if TYPE_CHECKING:
    from shotpick.localize.segments import Result, Segment


class Document(Protocol):
    segments: list["Segment"]
    """Those that still need a translation."""
    kept: int
    """How many others there are: translated already, or not for translation."""

    def filled(self, results: Sequence["Result"]) -> bytes:
        """The file with one result for each of `segments`, and all else as it came."""


def is_document(file: DataFile) -> bool:
    """As opposed to a file with one segment a line."""
    return holds_both_languages(file) or file.suffix == ".pot"


def open_document(file: DataFile, source: str, target: str) -> Document:
    if file.suffix in (".po", ".pot"):
        from shotpick.localize.po_document import PoDocument

        return PoDocument(file, source, target)
    if file.suffix[1:] in XLIFF_FORMATS:
        from shotpick.localize.xliff_document import XliffDocument

        return XliffDocument(file, source, target)
    if is_document(file):
        raise ShotpickError(f"{file} can be a memory, but not an input. Give plain text, PO or XLIFF.")
    from shotpick.localize.text_document import TextDocument

    return TextDocument.read(file)
