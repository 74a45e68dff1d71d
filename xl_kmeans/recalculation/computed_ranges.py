"""The cells that a formula may read without naming them, through INDIRECT, OFFSET or SUMIF."""

from collections.abc import Iterator
from contextlib import suppress

from openpyxl.formula.tokenizer import Token

from xl_kmeans.files.sheets import WHOLE_SHEET
from xl_kmeans.recalculation.book import Place
from xl_kmeans.recalculation.outcome import NotEvaluatedError
from xl_kmeans.recalculation.references import References, tokens_of, words_of
from xl_kmeans.tables.addresses import SHEET_COLUMNS, SHEET_ROWS, Area

Arguments = list[list[Token]]


def anywhere(references: References) -> list[Place]:
    return [Place(sheet, WHOLE_SHEET) for sheet in references.sheets]


def computed_ranges(formula: str, user: Place, references: References) -> list[Place]:
    """Return areas that hold every cell that the formula may read. Only constants narrow them."""
    try:
        return [
            place
            for text in _with_its_names(formula, user, references)
            for place in _ranges_in(text, user, references)
        ]
    except NotEvaluatedError:
        return anywhere(references)


def _with_its_names(formula: str, user: Place, references: References) -> list[str]:
    """Return the formula, and those of the defined names that it uses, however indirectly."""
    formulas = [formula]
    for text in formulas:
        for word in words_of(text)[0]:
            with suppress(NotEvaluatedError):
                meaning = references.resolve(word, user)
                if isinstance(meaning, str) and meaning not in formulas:
                    formulas.append(meaning)
    return formulas


def _ranges_in(formula: str, user: Place, references: References) -> Iterator[Place]:
    """Yield a formula's computed ranges, or raise NotEvaluatedError if one could be anywhere."""
    _, joins_ranges = words_of(formula)
    for function, arguments in _calls(tokens_of(formula)):
        if function in ("INDIRECT", "OFFSET") and joins_ranges:
            raise NotEvaluatedError("A computed range is one end of another.")
        if function == "INDIRECT":
            yield _indirect(arguments, user, references)
        elif function == "OFFSET":
            yield _offset(_place(arguments[0], user, references), arguments[1:])
        elif function in ("SUMIF", "AVERAGEIF") and len(arguments) == 3:
            # The cells to add up take the shape of the cells to test.
            with suppress(NotEvaluatedError):
                tested, (sheet, added) = (_place(arguments[at], user, references) for at in (0, 2))
                height, width = tested.area.shape
                if added.shape != (height, width):
                    bottom, right = added.top + height - 1, added.left + width - 1
                    yield Place(sheet, added._replace(bottom=bottom, right=right))


def _calls(tokens: list[Token]) -> Iterator[tuple[str, Arguments]]:
    """Yield each function with its arguments. A nested bracket shows only as its opening token."""
    unclosed: list[tuple[str, Arguments]] = [("", [[]])]
    for token in tokens:
        if token.subtype == Token.CLOSE and len(unclosed) > 1:
            yield unclosed.pop()
        elif token.type == Token.SEP:
            unclosed[-1][1].append([])
        else:
            unclosed[-1][1][-1].append(token)
            if token.subtype == Token.OPEN:
                unclosed.append((token.value[:-1].rpartition(":")[2].lstrip("@").upper(), [[]]))


def _place(argument: list[Token], user: Place, references: References) -> Place:
    """Return the cells of an argument that is an address, or a name for one."""
    if len(argument) == 1 and argument[0].subtype == Token.RANGE:
        meaning = references.resolve(argument[0].value, user)
        if isinstance(meaning, str):
            meaning = references.resolve(meaning, user)
        if isinstance(meaning, Place):
            return meaning
    raise NotEvaluatedError("It is not a plain reference.")


def _indirect(arguments: Arguments, user: Place, references: References) -> Place:
    if [[token.subtype for token in each] for each in arguments] != [[Token.TEXT]]:
        raise NotEvaluatedError("The address is not a constant.")
    return _place(tokens_of(arguments[0][0].value[1:-1]), user, references)


def _offset(start: Place, arguments: Arguments) -> Place:
    down, across, height, width = [*arguments, [], [], [], []][:4]
    top, bottom = _moved(start.area.top, start.area.bottom, down, height) or (0, SHEET_ROWS)
    left, right = _moved(start.area.left, start.area.right, across, width) or (0, SHEET_COLUMNS)
    return Place(start.sheet, Area(top, left, bottom, right))


def _moved(first: int, last: int, shift: list[Token], size: list[Token]) -> tuple[int, int] | None:
    """Return the first and last row, or column, that OFFSET gives, or None if that is not known."""
    try:
        steps = int("".join(token.value for token in shift) or 0)
        count = int("".join(token.value for token in size) or last - first + 1)
    except ValueError:
        return None
    if count < 1 or max(abs(steps), count) > SHEET_ROWS:  # a negative size reaches backwards
        return None
    return first + steps, first + steps + count - 1
