"""Writes a page's cells as the rows of a worksheet part."""

import datetime as dt
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

import numpy as np
import orjson
from numpy.typing import NDArray

from xl_kmeans.draft import Formula, Page, Strip, cut_to_length, escape_controls
from xl_kmeans.progress import announce
from xl_kmeans.tables.addresses import Area, column_letters
from xl_kmeans.tables.cells import Kind, kind_of, serial_number

_CELLS_AT_A_TIME = 100_000
_LONGEST_TEXT = 32_767
_HARMLESS = re.compile(r"[A-Za-z0-9 .,:/@()-]*")
_DAYS_FROM_1900_TO_1904 = 1_462
# The newer errors, such as #SPILL!, need parts of their own, so they are written as text.
_PLAIN_ERRORS = {"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"}


class Encoding(NamedTuple):
    """How cells are to be written for the workbook that receives them."""

    style_ids: Sequence[int]
    """For each style of the draft, its place in the workbook."""
    is_1904: bool
    strings: dict[str, int] | None
    """Shared strings, which grow as cells are written. With None, texts are written in place."""
    dynamic_mark: int = 0
    """The entry of the workbook's metadata that marks a formula as one that spills."""


def shared_strings_xml(strings: dict[str, int], namespace: str) -> Iterator[bytes]:
    """Yield the shared strings part. It is lazy, so it sees the sheets that are saved before it."""
    yield b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
    items = "".join(f'<si><t xml:space="preserve">{text}</t></si>' for text in strings)
    yield f'<sst xmlns="{namespace}" uniqueCount="{len(strings)}">{items}</sst>'.encode()


def used_area(page: Page) -> Area:
    columns = [strip.column for strip in page.strips]
    bottom = max(strip.top + len(strip.values) for strip in page.strips) - 1
    return Area(min(strip.top for strip in page.strips), min(columns), bottom, max(columns))


def rows_xml(page: Page, encoding: Encoding) -> Iterator[bytes]:
    area = used_area(page)
    places = {column: at for at, column in enumerate(sorted({s.column for s in page.strips}))}
    step = max(1, _CELLS_AT_A_TIME // len(places))
    for top in range(0, area.bottom + 1, step):
        announce(f"Writing the {page.sheet.title} sheet", top / (area.bottom + 1))
        stop = min(top + step, area.bottom + 1)
        numbers = np.array(list(map(str, range(top + 1, stop + 1))), object)
        # Three pieces open a row, and four make each cell. One join then makes all the text.
        pieces = np.full((stop - top, 4 + 4 * len(places)), "", object)
        pieces[:, 0], pieces[:, 1], pieces[:, 2] = '<row r="', numbers, '">'
        pieces[:, -1] = "</row>"
        for row, height in page.heights.items():
            if top <= row < stop:
                pieces[row - top, 2] = f'" ht="{height:.1f}" customHeight="1">'
        hidden = slice(max(0, page.hidden_rows.start - top), max(0, page.hidden_rows.stop - top))
        pieces[hidden, 2] = '" hidden="1">'
        for strip in page.strips:
            first, last = max(top, strip.top), min(stop, strip.top + len(strip.values))
            if first < last:
                at, rows = 3 + 4 * places[strip.column], slice(first - top, last - top)
                span, style = slice(first - strip.top, last - strip.top), strip.style_id
                part = strip._replace(
                    values=strip.values[span],
                    style_id=style if isinstance(style, int) else style[span],
                )
                _fill(pieces[rows, at : at + 4], numbers[rows], part, encoding)
        yield "".join(pieces.ravel().tolist()).encode()


def _fill(cells: NDArray[Any], rows: NDArray[Any], strip: Strip, encoding: Encoding) -> None:
    values = strip.values
    cells[:, 0] = f'<c r="{column_letters(strip.column)}'
    cells[:, 1] = rows
    if isinstance(strip.style_id, int):
        cells[:, 2] = f'" s="{encoding.style_ids[strip.style_id]}"' if strip.style_id else '"'
    else:
        styles = np.array([f'" s="{each}"' for each in encoding.style_ids], object)
        cells[:, 2] = styles[strip.style_id]
    if isinstance(values, np.ndarray) and values.dtype.kind in "if":
        cells[:, 3] = _numbers(values)
        cells[~np.isfinite(values)] = ""
    else:
        # Each text is encoded once. Other values are not, since 1, 1.0 and True are equal keys.
        texts = dict.fromkeys(value for value in values if type(value) is str)
        known = {text: _text_content(text, encoding) for text in texts} | {None: "/>"}
        cells[:, 3] = [
            known[value] if value is None or type(value) is str else _content(value, encoding)
            for value in values
        ]


def _numbers(values: NDArray[Any]) -> list[str]:
    # orjson gives the shortest digits that read back exactly, ten times as fast as repr().
    listing = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)
    digits = ("," + listing[1:-1].decode() + ",").replace(".0,", ",")
    return digits.replace(",", "</v></c>,><v>").split(",")[1:-1]


def _content(value: Any, encoding: Encoding) -> str:
    if not isinstance(value, Formula):
        return cell_content(value, encoding)
    if value.spill is None:
        return cell_content(value.value, encoding, f"<f>{escape(value.text)}</f>")
    formula = f'<f t="array" ref="{value.spill.address()}">{escape(value.text)}</f>'
    return f' cm="{encoding.dynamic_mark}"' + cell_content(value.value, encoding, formula)


def cell_content(value: Any, encoding: Encoding, formula: str | None = None) -> str:
    """Return the XML of a cell that follows its address and style.

    formula is its f element, or "" in a cell that holds part of another cell's result.
    """
    is_result, formula = formula is not None, formula or ""
    cell_type: type = type(value)
    kind = kind_of(cell_type)
    if kind == Kind.DATE:
        days = serial_number(value)
        first_day = 1
        if encoding.is_1904 and isinstance(value, dt.date):
            days, first_day = days - _DAYS_FROM_1900_TO_1904, 0
        is_shown = days >= first_day or not isinstance(value, dt.date)
        kind, value = (Kind.NUMBER, days) if is_shown else (Kind.TEXT, value)
    if kind == Kind.NUMBER and math.isfinite(value):
        return f">{formula}<v>{repr(float(value)).removesuffix('.0')}</v></c>"
    if kind == Kind.BOOLEAN:
        return f' t="b">{formula}<v>{int(value)}</v></c>'
    if kind == Kind.ERROR and str(value) in _PLAIN_ERRORS:
        return f' t="e">{formula}<v>{value}</v></c>'
    if kind in (Kind.BLANK, Kind.UNSTORED) or (kind == Kind.NUMBER and math.isnan(value)):
        return f">{formula}</c>" if formula else "/>"
    if is_result:
        return f' t="str">{formula}<v>{_escaped(str(value))}</v></c>'
    return _text_content(str(value), encoding)


def _escaped(text: str) -> str:
    text = cut_to_length(text, _LONGEST_TEXT)
    return text if _HARMLESS.fullmatch(text) else escape(escape_controls(text))


def _text_content(value: str, encoding: Encoding) -> str:
    text = _escaped(value)
    if encoding.strings is not None:
        return f' t="s"><v>{encoding.strings.setdefault(text, len(encoding.strings))}</v></c>'
    return f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
