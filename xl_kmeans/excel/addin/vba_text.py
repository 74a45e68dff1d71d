"""Any text as VBA source, and back. A VBA project is in a code page, so the source stays ASCII."""

import re
from itertools import groupby

_PIECE = re.compile(r'"((?:[^"]|"")*)"|ChrW\((\d+)\)')
# A line of VBA holds 1,023 characters.
_CHARACTERS_A_LINE = 60


def expression(text: str) -> str:
    pieces = []
    for is_plain, group in groupby(text, lambda character: " " <= character <= "~"):
        run = "".join(group)
        if is_plain:
            pieces.append('"' + run.replace('"', '""') + '"')
        else:
            units = memoryview(run.encode("utf-16-le")).cast("H")
            pieces += [f"ChrW({unit})" for unit in units]
    return " & ".join(pieces) or '""'


def constant_function(name: str, text: str) -> str:
    """Return a VBA function that gives the text. A Const would not do: it cannot use ChrW."""
    parts = (text[at : at + _CHARACTERS_A_LINE] for at in range(0, len(text), _CHARACTERS_A_LINE))
    body = "".join(f"    {name} = {name} & {expression(part)}\n" for part in parts)
    return f"Public Function {name}() As String\n{body}End Function\n"


def constants_module(texts: dict[str, str]) -> str:
    head = "' Written when the add-in was built.\nOption Explicit\nOption Private Module\n"
    return "\n".join([head, *(constant_function(*pair) for pair in texts.items())])


def text_of_function(source: str, name: str) -> str:
    lines = re.findall(rf"^ +{name} = {name} & (.*)", source, re.M)
    pieces = _PIECE.findall(" ".join(lines))
    text = "".join(chr(int(code)) if code else plain.replace('""', '"') for plain, code in pieces)
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le")
