"""A header as a list of words, however they are joined."""

import re
from functools import lru_cache

_JOINT = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])"
)


@lru_cache(1_000)
def words_in(header: str) -> tuple[str, ...]:
    """Return its words in lower case. "CustomerID_2" has customer, id and 2."""
    return tuple(re.findall(r"[^\W_]+|[#%/]", _JOINT.sub(" ", header).casefold()))


def bare_name(header: str) -> str:
    """Return its letters and digits in lower case. "Customer_ID" gives customerid."""
    return re.sub(r"[\W_]", "", header.casefold())
