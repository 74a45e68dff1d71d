"""What the Windows registry says about Excel, and about policies that would stop the add-in."""

import sys
from contextlib import suppress
from itertools import count
from typing import Any

_EXCEL = r"SOFTWARE\Microsoft\Windows\CurrentVersion\App Paths\excel.exe"
_STORE_PACKAGES = (
    r"Software\Classes\Local Settings\Software\Microsoft\Windows\CurrentVersion\AppModel"
    r"\Repository\Packages"
)
_DEFENDER_RULES = r"Microsoft\Windows Defender\Windows Defender Exploit Guard\ASR\Rules"
_MANAGED_DEFENDER = r"SOFTWARE\Policies\Microsoft\Windows Defender\Policy Manager"
_SECURITY = r"Microsoft\Office\16.0\Excel\Security"

CHILD_PROCESS_RULE = "d4f940ab-401b-4efc-aadc-ad5f3c50688a"
_USER, _MACHINE = "HKEY_CURRENT_USER", "HKEY_LOCAL_MACHINE"


def excel_program() -> str | None:
    return next(filter(None, (_value(root, _EXCEL, "") for root in (_USER, _MACHINE))), None)


def is_store_office() -> bool:
    packages = _subkeys(_USER, _STORE_PACKAGES)
    return any(name.startswith("Microsoft.Office.Desktop") for name in packages)


def blocks_child_processes() -> bool:
    """Tell whether Defender stops Office from starting programs."""
    # The rule is set by hand, by group policy or by device management. 1 blocks, and 6 asks first.
    modes = [
        str(_value(_MACHINE, f"{branch}\\{_DEFENDER_RULES}", CHILD_PROCESS_RULE))
        for branch in ("SOFTWARE", r"SOFTWARE\Policies")
    ]
    managed = str(_value(_MACHINE, _MANAGED_DEFENDER, "ASRRules")).lower().split("|")
    modes += [rule.partition("=")[2] for rule in managed if rule.startswith(CHILD_PROCESS_RULE)]
    return bool({"1", "6"} & set(modes))


def blocks_addins() -> bool:
    """Tell whether the Trust Center would refuse an unsigned add-in in the start-up folder."""
    settings = (
        (_SECURITY, "RequireAddinSig"),
        (_SECURITY, "DisableAllAddins"),
        (_SECURITY + r"\Trusted Locations", "AllLocationsDisabled"),
    )
    return any(
        _value(_USER, f"{branch}\\{key}", name) == 1
        for branch in ("Software", r"Software\Policies")
        for key, name in settings
    )


def _value(root: str, key: str, name: str) -> Any:
    assert sys.platform == "win32"
    import winreg

    with suppress(OSError), winreg.OpenKey(getattr(winreg, root), key) as opened:
        return winreg.QueryValueEx(opened, name)[0]
    return None


def _subkeys(root: str, key: str) -> list[str]:
    assert sys.platform == "win32"
    import winreg

    names = []
    with suppress(OSError), winreg.OpenKey(getattr(winreg, root), key) as opened:
        for number in count():
            names.append(winreg.EnumKey(opened, number))
    return names
