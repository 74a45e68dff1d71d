"""Whether whole numbers name things or measure them, by their header and their values together.

The plainer the header, the less the values have to show.
"""

import re
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from xl_kmeans.tables.cells import Floats
from xl_kmeans.tables.header_words import words_in


class Claim(Enum):
    """What a header says of its numbers."""

    MEASURE = auto()
    CODE = auto()
    LIKELY_CODE = auto()
    """As "Widget no" and "PID"."""
    POSSIBLE_CODE = auto()
    """As "Vendor" and "Mobile", which may as well be counts or costs."""
    NOTHING = auto()


_FEWEST_DIGITS = {Claim.LIKELY_CODE: 4, Claim.POSSIBLE_CODE: 6, Claim.NOTHING: 9}
"""In numbers of one length, for them to be codes."""
_FEWEST_ROWS = {Claim.LIKELY_CODE: 5, Claim.POSSIBLE_CODE: 5, Claim.NOTHING: 20}
_NEARLY_ALL, _LEAST_UNNAMED_CODE = 0.9, 10_000

_THINGS = (
    "customer|cust|client|user|member|employee|emp|student|pupil|patient|person|passenger|account"
    "|acct|participant|respondent|subject|policy|card|order|invoice|inv|transaction|txn|ticket"
    "|product|prod|item|store|shop|branch|row|record|serial|case|zip|post|postal|pin|vendor|phone"
    "|supplier|loan|claim|booking|roll|reference|ref|batch|lot|part|room|contract|receipt|badge"
    "|observation|obs|session|agent|driver|model|job|site|seq|sequence|po|reg|s|sl|sr|route|seat"
)
_CODES = (
    "id|ids|uid|uuid|guid|identifier|sku|zip|postcode|barcode|code|cod|cd|key|isbn|ssn|ean|upc"
    "|gtin|plz|fips|iban|imei|npi|mrn|naics|msisdn|pin|postleitzahl|c[oó]digo|codice"
)
_NUMBER = "no|nr|num|nbr|number|#"
_TELEPHONE = r"\w*phone|tel|telefon|mobile|cell|fax|contact|whatsapp"
_CATEGORIES = (
    "region|channel|label|cluster|class|category|type|group|segment|status|gender|sex|district"
    "|date|timestamp|(?:cost|profit) cent(?:re|er)"
)
_AMOUNTS = (
    "count|counts|total|sum|average|avg|mean|median|amount|qty|quantity|units|rate|percent|pct|%"
    "|sales|revenue|turnover|income|salary|spend|cost|price|value|balance|profit|budget|assets"
    "|debt|cap|gdp|population|volume|size|bytes|views|visits|calls|minutes|bill|age|score"
    "|exports|imports|deposits|liabilities|capitali[sz]ation|odometer|mileage"
)
# English words that only end as "vendorid" and "storekey" do.
_LOOKALIKES = (
    r"\w*(?:aid|valid|acid|lipid|oid|brid|quid|luid|olid|grid)|bid|mid|covid|kid|rapid|humid"
    r"|madrid|turkey|hockey|whiskey"
)
# The first pattern that fits the whole of a header decides.
_CLAIMS = {
    r"day of (?:the )?(?:week|month|year)": Claim.CODE,
    # These only sound like amounts, or like "Sales by region".
    rf"(?:unique|total|.*ed by) (?:.* )?(?:id|key|identifier|code)|.* to (?:id|zip)|cod(?: .*)?"
    rf"|(?:zip |postal )?(?:{_CODES}) of .*|n[uú]mero .*|(?:nº|nro) .*": Claim.LIKELY_CODE,
    # "Count of Order ID" and "Units per SKU" are about codes, but are amounts.
    rf"(?:{_NUMBER}|n|count|distinct|unique|total|sum|average|avg|mean|median|min|max) .+"
    r"|.* (?:per|by) .*": Claim.MEASURE,
    r".* (?:in|of|from|for|to) (?!.* id$).*": Claim.MEASURE,
    rf"(?:.* )?(?:{_CODES}|{_CATEGORIES}|(?:{_THINGS}|{_CODES}) ?(?:{_CODES}|{_NUMBER})|\w+nummer)"
    r"|customer|client|account|invoice|employee|student|patient|member|user|postal|roll"
    r"|participant|respondent|ref|reference|#|index|idx|row|rank|state|country|department|dept"
    r"|store|branch|species|(?:fiscal |financial |calendar )?(?:year|yr)|month|quarter|week|day"
    r"|weekday": Claim.CODE,
    rf"(?:.* )?(?:{_LOOKALIKES})|(?:.* )?(?:{_AMOUNTS})(?: .*)?(?<! no)(?<! number)": Claim.MEASURE,
    r"(?:id|fk|c[oó]digo|codice) \w+(?<!s)": Claim.CODE,
    # "Votes No" counts votes, and "Mobile users" counts users.
    rf"(?:.* )?\w{{3,}}[^su]s (?:{_NUMBER})": Claim.NOTHING,
    rf"(?:.* )?(?:{_TELEPHONE})(?: (?:{_NUMBER}|home|work|office|mobile))?": Claim.POSSIBLE_CODE,
    rf"(?:.* )?(?:{_NUMBER}|\w+(?:id|key|code|nr|nbr|number|ref))|(?:.* )?(?!key)(?:{_CODES}) .*": (
        Claim.LIKELY_CODE
    ),
    rf"(?:.* )?(?:{_THINGS}|\w+(?:no|num))(?<!loan)(?<!claim)": Claim.POSSIBLE_CODE,
}
_BRACKETS = re.compile(r"(?<=\S)\s*[(\[].*")


@lru_cache(1_000)
def claim_of(header: str) -> Claim:
    # "Phone (home)" and "Phone 2" are both about a phone.
    subject = " ".join(word for word in words_in(_BRACKETS.sub("", header)) if not word.isdigit())
    fitting = (claim for pattern, claim in _CLAIMS.items() if re.fullmatch(pattern, subject))
    return next(fitting, Claim.NOTHING)


def are_codes(header: str, values: Floats) -> bool:
    """Tell if whole numbers were handed out: in or near sequence, or long and of one length."""
    claim = claim_of(header)
    if claim in (Claim.CODE, Claim.MEASURE):
        return claim is Claim.CODE
    if len(values) < _FEWEST_ROWS[claim] or values.min() < 0:
        return False
    if claim is Claim.NOTHING and values.min() < _LEAST_UNNAMED_CODE:
        return False
    distinct = np.unique(values)
    are_different = len(distinct) >= _NEARLY_ALL * len(values)
    if are_different and (np.diff(distinct) == 1).mean() >= _NEARLY_ALL:
        return True
    # Amounts that lay so close together would repeat, as birthdays do, 999 times in 1,000.
    if len(distinct) == len(values) and len(values) ** 2 > 14 * np.ptp(distinct):
        return True
    lengths = np.log10(np.maximum(distinct, 1)).astype(int) + 1
    usual = int(np.argmax(np.bincount(lengths)))
    # Nobody is given a round number, but amounts often are rounded.
    if (distinct % 100 == 0).mean() >= _NEARLY_ALL:
        return False
    if claim is Claim.NOTHING:
        return bool(are_different and (lengths == usual).all() and usual >= _FEWEST_DIGITS[claim])
    if claim is Claim.LIKELY_CODE and len(distinct) == len(values) >= _FEWEST_ROWS[Claim.NOTHING]:
        return True
    is_even = (lengths == usual).mean() >= _NEARLY_ALL and usual >= _FEWEST_DIGITS[claim]
    return bool(is_even or lengths.min() > _FEWEST_DIGITS[claim])
