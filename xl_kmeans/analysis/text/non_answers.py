"""Answers that say nothing, such as "No comment". Only a whole answer is ever taken for one."""

import re
from collections.abc import Iterable

from xl_kmeans.analysis.text.words import bare

# Each is a pattern in lower case, with no accents, and with a space for any punctuation.
_SAYS_NOTHING = {
    "marks": "n ?a|n ?c|nan|null|nil|missing|blank|x+|无|没有|沒有|無|なし|特になし",
    "english": """
        none|not applicable|does(n ?t| not) apply|idk|dk|dunno|unsure|(i ?m |i am )?not sure
        |(i )?(do ?n ?t|do not) know
        |(i have |i ve got )?no ((other|further|more|additional|particular|specific) )?
            (comments?|answer|response|opinion|idea|suggestions?|feedback|remarks?|thoughts)
            ( to (add|make|give))?
        |(i have |there is |there s )?nothing( (else|more|much|further|special|specific))?
            ( to (add|say|report|mention|note|comment( on)?)| comes to mind
            |( that)? i can think of)?
        |(none|not)( that)? i can think of|none to add
        |(i )?(can ?t|can ?not) think of (any|anything)( else)?
        |(i )?(do ?n ?t|do not) have (any( comments?)?|anything( else)?( to (add|say))?)
        |(i )?(prefer not to|(d |would )?rather not) (say|answer)
    """,
    "spanish": """
        ningun[oa]?|ni idea|no (lo )?se|no aplica|no sabe( no contesta)?|ns ?nc
        |(sin|ningun|no tengo|no hay)( mas)? (comentarios?|opinion|sugerencias?)
        |(no tengo )?nada( mas)?( que (anadir|agregar|decir|comentar))?
    """,
    "french": """
        aucune?|neant|r ?a ?s|nsp|sans objet|aucune idee|(je )?(ne )?sais pas
        |(sans|aucune?|pas de|pas d) (commentaires?|avis|remarques?|opinion|suggestions?)
        |(je n ai )?rien( de plus| d autre| de special)?( a (ajouter|dire|signaler|declarer))?
    """,
    "german": """
        keine?s?|k ?a|entfallt|(ich )?weiss (ich |es )?nicht
        |keine?( weiteren?)? (kommentare?|angaben?|ahnung|anmerkung(en)?|meinung)
        |(nichts|nix)( weiter(es)?)?( hinzuzufugen| zu sagen)?
    """,
    "portuguese": """
        nenhuma?|(eu )?nao sei|nao se aplica
        |(sem|nenhuma?|nao tenho)( mais)? (comentarios?|opiniao|sugestao|sugestoes)
        |(nao tenho )?nada( mais)? a (acrescentar|declarar|dizer|comentar)
    """,
    "italian": """
        nessun[oa]|non (lo )?so|non saprei|non applicabile|boh
        |(nessuna?|senza) (comment[oi]|opinione|idea|suggerimento)
        |(non ho )?(niente|nulla)( altro)?( da (aggiungere|dire|segnalare|dichiarare))?
    """,
    "dutch": """
        geen|n ?v ?t|niet van toepassing|(ik )?weet (ik |het )?niet
        |geen( verdere)? (commentaar|opmerking(en)?|mening|idee)
        |(niets|niks)( meer)?( toe te voegen| te melden| te zeggen)?
    """,
}
_NO = "no|nope|nah|not really|non|nein|nao|nee"
_YES = "yes|yeah|yep|si|oui|ja|sim"
_PADDING = """
    thanks|thank you|sorry|really|at all|at (the|this) (moment|time|point|stage)|for now|right now
    |so far|in particular|to be honest|tbh|gracias|por ahora|en particular|merci|pour le moment
    |danke|obrigad[oa]|grazie|bedankt
"""


def _one_of(*patterns: str) -> str:
    return "(?:" + "|".join(re.sub(r"\n *", "", pattern) for pattern in patterns) + ")"


_NOTHING = _one_of(*_SAYS_NOTHING.values())
_AROUND = _one_of(_PADDING, _NO)
_NON_ANSWER = re.compile(rf"(?:{_AROUND} )*{_NOTHING}(?: {_AROUND}| {_NOTHING})*")
_BARE_NO = re.compile(rf"{_one_of(_NO)}(?: {_AROUND})*")
_BARE_YES = re.compile(rf"{_one_of(_YES)}(?: {_AROUND})*")
_PUNCTUATION = re.compile(r"[\s.,;:!?/\\()\[\]_*\"'\u2019\u2010-\u2015\u2026\xa1\xbf\u3002-]+")
_LONGEST = 60


class NonAnswers:
    """Knows the non-answers to one question, given its answers.

    "No" says nothing in reply to "Any comments?", and much in reply to "Would you come back?".
    So it is a non-answer only where there are others, and nobody says "Yes".
    """

    def __init__(self, answers: Iterable[str]) -> None:
        short = {_plain(each) for each in set(answers) if 0 < len(each) <= _LONGEST}
        has_others = any(map(_says_nothing, short))
        self._includes_no = has_others and not any(map(_BARE_YES.fullmatch, short))

    def among(self, answers: Iterable[str]) -> set[str]:
        """Return those that say nothing."""
        short = {each: _plain(each) for each in set(answers) if 0 < len(each) <= _LONGEST}
        return {
            answer
            for answer, plain in short.items()
            if _says_nothing(plain) or (self._includes_no and _BARE_NO.fullmatch(plain))
        }


def _says_nothing(plain: str) -> bool:
    return not plain or bool(_NON_ANSWER.fullmatch(plain))


def _plain(answer: str) -> str:
    return bare(_PUNCTUATION.sub(" ", answer.lower()).strip())
