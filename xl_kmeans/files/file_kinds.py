"""What a file really is. Many programs export text or a web page under a workbook's name."""

import codecs
import re
from enum import Enum, auto
from pathlib import Path

from xl_kmeans.errors import InputError
from xl_kmeans.files.delimited import TEXT_SUFFIXES
from xl_kmeans.files.faults import reading
from xl_kmeans.files.spreadsheet import WORKBOOK_SUFFIXES
from xl_kmeans.wording import listed

_MARKUP_SUFFIXES = (".html", ".htm", ".xml")
_START_BYTES = 65_536
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08]")
_XML_SPREADSHEET = re.compile(r"<(?:\w+:)?Workbook\b[^<>]*schemas-microsoft-com:office:spreadsheet")
_WEB_PAGE = re.compile(r"<(?:!doctype html|html|head|meta|style|body|table)[\s>]", re.I)


class FileKind(Enum):
    WORKBOOK = auto()
    TEXT = auto()
    WEB_PAGE = auto()
    XML_SPREADSHEET = auto()


def file_kind(path: Path) -> FileKind:
    """Return the kind that a file's first bytes show. Raises if it is none that can be read."""
    suffix, known = path.suffix.lower(), [*WORKBOOK_SUFFIXES, *TEXT_SUFFIXES, *_MARKUP_SUFFIXES]
    if suffix not in known:
        raise InputError(
            f"{path.name} is not a kind of file that can be read. Those are {listed(known)}."
        )
    if suffix in TEXT_SUFFIXES:
        return FileKind.TEXT
    with reading(path), path.open("rb") as file:
        content = file.read(_START_BYTES)
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    start = content.decode("utf-16" if is_wide else "utf-8-sig", "replace").lstrip()
    if suffix in WORKBOOK_SUFFIXES and _CONTROL_CHARACTER.search(start):
        return FileKind.WORKBOOK
    if start.startswith("<") and _XML_SPREADSHEET.search(start):
        return FileKind.XML_SPREADSHEET
    if suffix in (".html", ".htm") or (start.startswith("<") and _WEB_PAGE.search(start)):
        return FileKind.WEB_PAGE
    if start.startswith("MIME-Version:"):
        raise _unread(path, "a web archive (MHTML)")
    if suffix == ".xml" or start.startswith("<?xml"):
        raise _unread(path, "XML, but not an XML Spreadsheet 2003")
    return FileKind.TEXT


def _unread(path: Path, what: str) -> InputError:
    return InputError(f"{path.name} is {what}. Open it in a spreadsheet and save it as .xlsx.")
