"""The VBA that is written from the worksheet functions' declarations."""

import re

from xl_kmeans.excel.addin.vba_text import expression
from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.functions.declaration import WorksheetFunction

# Words that VBA, or Calc's Basic, does not take as the name of a parameter.
_RESERVED = re.compile(
    "and|any|array|as|boolean|byte|call|case|circle|close|const|currency|date|declare|dim|do|"
    "double|each|else|empty|end|enum|erase|error|event|exit|false|fix|for|function|get|global|if|"
    "in|input|int|integer|is|len|let|like|line|lock|long|loop|me|mod|name|new|next|not|nothing|"
    "null|on|open|option|optional|or|print|private|public|put|resume|return|seek|select|set|"
    "shared|single|static|step|stop|string|sub|tab|then|to|true|type|until|variant|while|with|write"
)

_WRAPPER = """
Public Function {name}({parameters}) As Variant
    {name} = KMeansFormulas.FormulaResult("{name}", Array({arguments}))
End Function
"""

_HELP = """' What the function wizard shows. Written from the functions' declarations.
Option Explicit
Option Private Module

Public Sub DescribeFunctions()
{calls}End Sub

Private Sub Describe(ByVal functionName As String, ByVal summary As String, ByVal hints As Variant)
    Application.MacroOptions Macro:="'" & ThisWorkbook.Name & "'!" & functionName, _
        Description:=summary, Category:="K-means", ArgumentDescriptions:=hints
End Sub
"""


def functions_module() -> str:
    wrappers = "".join(map(_wrapper, FUNCTIONS.values()))
    return (
        f"' The worksheet functions. Written from their declarations.\nOption Explicit\n{wrappers}"
    )


def help_module() -> str:
    return _HELP.format(calls="".join(map(_description, FUNCTIONS.values())))


def _name_in_vba(name: str) -> str:
    if name == "scale":  # reserved too
        return "scaling"
    return f"the_{name}" if _RESERVED.fullmatch(name) else name


def _wrapper(function: WorksheetFunction) -> str:
    names = [_name_in_vba(each.name) for each in function.parameters]
    # Calc cannot give a Variant a default.
    parameters = [
        f"Optional ByVal {name} As Variant" if each.is_optional else f"ByVal {name} As Variant"
        for name, each in zip(names, function.parameters, strict=True)
    ]
    return _WRAPPER.format(
        name=function.name, parameters=", _\n        ".join(parameters), arguments=", ".join(names)
    )


def _description(function: WorksheetFunction) -> str:
    hints = ", _\n        ".join(expression(each.help) for each in function.parameters)
    summary = expression(function.help)
    return f'    Describe "{function.name}", {summary}, Array( _\n        {hints})\n'
