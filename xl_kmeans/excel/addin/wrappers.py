"""The VBA that is written from the worksheet functions' declarations."""

from xl_kmeans.excel.addin.vba_text import expression
from xl_kmeans.functions import FUNCTIONS
from xl_kmeans.functions.declaration import WorksheetFunction

_RESERVED_IN_VBA = {"scale": "scaling"}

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


def _wrapper(function: WorksheetFunction) -> str:
    names = [_RESERVED_IN_VBA.get(each.name, each.name) for each in function.parameters]
    # Calc cannot give a Variant a default.
    parameters = [
        "Optional " * each.is_optional + f"ByVal {name} As Variant"
        for name, each in zip(names, function.parameters, strict=True)
    ]
    return _WRAPPER.format(
        name=function.name, parameters=", _\n        ".join(parameters), arguments=", ".join(names)
    )


def _description(function: WorksheetFunction) -> str:
    hints = ", _\n        ".join(expression(each.help) for each in function.parameters)
    summary = expression(function.help)
    return f'    Describe "{function.name}", {summary}, Array( _\n        {hints})\n'
