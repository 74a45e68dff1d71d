"""What the words in a formula point to: addresses, defined names and parts of tables."""

import re
from typing import NamedTuple

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.utils.escape import unescape

from xl_kmeans.recalculation.book import Book, Place
from xl_kmeans.recalculation.outcome import NotEvaluatedError
from xl_kmeans.tables.addresses import Area, parse_area, split_reference
from xl_kmeans.wording import quoted

_STRUCTURED = re.compile(r"([^\[\]]+)\[(.*)\]", re.S)
_BRACKETED = re.compile(r"\[((?:'.|[^\[\]'])*)\]", re.S)
_SPILL_REFERENCE = re.compile(
    r"""
    (?<![\w.$]) (?:
        (?P<anchor> (?: '(?:[^']|'')*'! | (?:\[\d+\])?[\w.]+! )? [\w.$]+ ) \# (?![\w/])
        | (?P<unprefixed> ANCHORARRAY\( )
    )
    | "[^"]*" | '(?:[^']|'')*' | \[ (?:'.|[^\[\]'])* \]  # texts and names are passed over
    """,
    re.I | re.X,
)
_NEWER_ERROR = re.compile(r'("[^"]*")|#(?:SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN)!')
_QUOTED = re.compile(r'"[^"]*"')


def as_excel_stores(formula: str) -> str:
    """Return the formula with each A1#, which a script may write, as _xlfn.ANCHORARRAY(A1)."""

    def respelled(found: re.Match[str]) -> str:
        if found["anchor"]:
            return f"_xlfn.ANCHORARRAY({found['anchor']})"
        return "_xlfn.ANCHORARRAY(" if found["unprefixed"] else found[0]

    if "#" in formula or "ANCHORARRAY" in formula.upper():
        return _SPILL_REFERENCE.sub(respelled, formula)
    return formula


def tokens_of(formula: str) -> list[Token]:
    if "#" in formula:
        formula = _NEWER_ERROR.sub(lambda found: found[1] or "#N/A", as_excel_stores(formula))
    try:
        tokens = Tokenizer("=" + formula.removeprefix("=")).items
    except (TokenizerError, IndexError):
        raise NotEvaluatedError("It cannot be read as a formula.") from None
    return [token for token in tokens if token.type != Token.WSPACE]


def words_of(formula: str) -> tuple[list[str], bool]:
    """Return a formula's references and names, and whether it has a range like A1:INDEX(...)."""
    words, has_computed_range = [], False
    for token in tokens_of(formula):
        if token.subtype == Token.RANGE or (token.type, token.subtype) == (Token.FUNC, Token.OPEN):
            word = token.value.removesuffix("(").lstrip("@")
            is_address = word.count("!") < 2 and parse_area(split_reference(word)[1])
            if is_address or ":" not in word or "[" in word:
                words.append(word)
            else:
                words += filter(None, word.split(":"))
                has_computed_range = True
    return words, has_computed_range


class ExcelTable(NamedTuple):
    sheet: str
    area: Area
    header_rows: int
    total_rows: int
    columns: list[str]

    @property
    def body(self) -> Area:
        top, bottom = self.area.top + self.header_rows, self.area.bottom - self.total_rows
        return self.area._replace(top=top, bottom=bottom)


class References:
    def __init__(self, book: Book) -> None:
        self._sheets = {name.casefold(): name for name in book.sheets}
        tabs = list(book.workbook.sheet_parts())
        self._names: dict[tuple[str | None, str], str] = {}
        for defined in book.workbook.defined_names():
            local = defined.get("localSheetId")
            scope = tabs[int(local)] if local else None
            name = defined.get("name", "").casefold()
            self._names[scope, name] = as_excel_stores(defined.text or "")
        self.tables = {
            table.get("displayName", "").casefold(): ExcelTable(
                sheet,
                area,
                int(table.get("headerRowCount", 1)),
                int(table.get("totalsRowCount", 0)),
                [_tidy(unescape(c.get("name", ""))) for c in table.iterfind("{*}tableColumns/*")],
            )
            for sheet, table in book.workbook.tables()
            if (area := parse_area(table.get("ref", "")))
        }

        self._our_call = _call_of(r"KMEANS_\w+", self._names)
        self._range_call = _call_of("INDIRECT|OFFSET|SUMIF|AVERAGEIF", self._names)

    @property
    def sheets(self) -> list[str]:
        return list(self._sheets.values())

    def calls_ours(self, formula: str) -> bool:
        return _holds(self._our_call, formula)

    def may_compute_range(self, formula: str) -> bool:
        """Return whether a formula calls a function that can read cells that it does not name."""
        return _holds(self._range_call, formula)

    def resolve(self, text: str, user: Place) -> Place | str:
        """Return the cells that a word means, or the formula that a defined name stands for."""
        if structured := _STRUCTURED.fullmatch(text):
            return self._part_of_table(split_reference(structured[1])[1], structured[2], user)
        prefix, rest = split_reference(text)
        sheet = user.sheet if prefix is None else self._sheets.get(prefix.casefold())
        if sheet is None and prefix != "[0]":
            raise NotEvaluatedError(f"{quoted(text)} is not on a worksheet of this workbook.")
        if sheet and (area := parse_area(rest)):
            return Place(sheet, area)
        for scope in (sheet, None):
            if (scope, rest.casefold()) in self._names:
                return _seen_from(user.area, self._names[scope, rest.casefold()])
        return self._part_of_table(rest, "", user)

    def sheets_between(self, span: str) -> list[str]:
        """Return the sheets of a reference such as Jan:Dec!A1."""
        names = list(self._sheets)
        ends = sorted(names.index(end) for end in span.casefold().split(":") if end in names)
        return self.sheets[ends[0] : ends[-1] + 1] if ends else []

    def header_above(self, place: Place) -> Area | None:
        """Return the header cells of an Excel table, if the place is the top of its body."""
        area = place.area
        for table in self.tables.values():
            if table.sheet == place.sheet and table.header_rows and area.is_top_of_body(table.area):
                return area._replace(top=area.top - 1, bottom=area.top - 1)
        return None

    def _part_of_table(self, name: str, specifier: str, user: Place) -> Place:
        table = self.tables.get(name.casefold())
        if table is None:
            raise NotEvaluatedError(f"There is no range, name or table called {quoted(name)}.")
        if specifier.startswith("@"):
            rest = specifier[1:]
            specifier = "[#This Row]" + (rest if rest[:1] in ("[", "") else f"[{rest}]")
        parts = _BRACKETED.findall(specifier)
        if specifier and not parts:
            parts = [specifier]
        whole, body = table.area, table.body
        rows = {
            "#all": (whole.top, whole.bottom),
            "#data": (body.top, body.bottom),
            "#headers": (whole.top, body.top - 1),
            "#totals": (body.bottom + 1, whole.bottom),
            "#this row": (user.area.top, user.area.bottom),
        }
        spans = [rows[_tidy(part)] for part in parts if _tidy(part) in rows] or [rows["#data"]]
        columns = []
        for part in parts:
            column = _tidy(re.sub("'(.)", r"\1", part))
            if _tidy(part) not in rows:
                if column not in table.columns:
                    raise NotEvaluatedError(f"The table {name} has no column {quoted(part)}.")
                columns.append(whole.left + table.columns.index(column))
        columns = columns or [whole.left, whole.right]
        area = Area(min(spans)[0], min(columns), max(end for _, end in spans), max(columns))
        if not area.overlap(whole):
            raise NotEvaluatedError(f"The table {name} has no cells in {quoted(specifier)}.")
        return Place(table.sheet, area)


def _call_of(functions: str, names: dict[tuple[str | None, str], str]) -> re.Pattern[str]:
    """Return a pattern for calls of these functions, and for defined names that lead to one."""
    words = {rf"(?:{functions})\("}
    while True:
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(words)})", re.I)
        calling = (name for (_, name), formula in names.items() if _holds(pattern, formula))
        more = {re.escape(name) + r"(?![\w.!'\[])" for name in calling} - words
        if not more:
            return pattern
        words |= more


def _holds(pattern: re.Pattern[str], formula: str) -> bool:
    return bool(pattern.search(formula) and pattern.search(_QUOTED.sub("", formula)))


def _seen_from(user: Area, formula: str) -> str:
    """Return a name's formula as seen from a cell. A file stores it as seen from A1."""
    try:
        translator = Translator("=" + formula, "A1")
        return str(translator.translate_formula(row_delta=user.top, col_delta=user.left))[1:]
    except (TokenizerError, TranslatorError, ValueError, IndexError):
        raise NotEvaluatedError(
            f"It uses a name for {quoted(formula)}, which cannot be read."
        ) from None


def _tidy(name: str) -> str:
    return " ".join(name.split()).casefold()
