"""The host's own objects, used as if they were here."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

SPECIAL, METHOD, GET, LET = 0, 1, 2, 4
"""Ways to call a member. The last three have the numbers of VBA's CallByName."""


class HostError(Exception):
    """The spreadsheet refused a call."""


class Link(Protocol):
    def ask(self, way: int, holder: Any, member: str, arguments: Iterable[Any]) -> Any: ...


class Remote:
    """An object of the host. As in Calc, methods begin in lower case and properties in upper."""

    def __init__(self, link: Link, handle: Any) -> None:
        vars(self).update(_link=link, _handle=handle)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name[0].isupper():
            return self._ask(GET, name)
        return lambda *arguments: self._ask(METHOD, name, *arguments)

    def __setattr__(self, name: str, value: Any) -> None:
        self._ask(LET, name, value)

    def __call__(self, name: str, *arguments: Any) -> Any:
        """Return a property that takes arguments, such as Range."""
        return self._ask(GET, name, *arguments)

    def _ask(self, way: int, member: str, *arguments: Any) -> Any:
        return vars(self)["_link"].ask(way, self, member, arguments)


class Collection(list[Any]):
    """A list as xlwings expects of an engine: called with a name, or an index from 1."""

    active: Any = None

    def __call__(self, key: int | str) -> Any:
        if isinstance(key, int):
            return self[key - 1]
        for item in self:
            if item.name.casefold() == key.casefold():
                return item
        raise KeyError(key)

    def snapshot(self) -> list[tuple[str, Any]]:
        return [(item.name, item) for item in self]


def forwarded(
    name: str, holder: str = "api", convert: Callable[[Any], Any] = lambda each: each
) -> Any:
    """Return a property that reads and writes the host's property of this name."""
    return property(
        lambda self: convert(getattr(getattr(self, holder), name)),
        lambda self, value: setattr(getattr(self, holder), name, value),
    )
