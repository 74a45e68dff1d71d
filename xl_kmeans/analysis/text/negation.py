"""Negations, and the words that they bear on."""

from typing import NamedTuple

import numpy as np

from xl_kmeans.analysis.text.tokens import Tokens
from xl_kmeans.tables.cells import Mask, Positions

_WORDS = {
    "english": """
        no not never nothing none nobody nowhere neither nor without cannot hardly barely
        dont doesnt didnt cant couldnt wont wouldnt shouldnt isnt arent wasnt werent hasnt havent
    """,
    "spanish": "no ni nunca jamas nada nadie ningun ninguno ninguna sin tampoco",
    "french": "ne pas non ni jamais rien aucun aucune sans",
    "german": "nicht nichts nie niemals niemand kein keine keinen keinem keiner keines ohne weder",
    "portuguese": "nao nem nunca jamais nada ninguem nenhum nenhuma sem",
    "italian": "no non mai niente nulla nessun nessuno nessuna senza neanche nemmeno",
    "dutch": "niet niets niks nooit niemand nergens geen zonder",
}
NEGATIONS = {language: frozenset(words.split()) for language, words in _WORDS.items()}
"""Without their accents. "Doesn't" and its like have become "does not" by then."""

NEGATED = "\xac"
"""Put before a stem, it makes the term for that word's negation."""

# "Not only cheap" says that it is cheap.
_ONLY = frozenset({"only", "solo", "seulement", "nur", "apenas", "alleen"})


class Negated(NamedTuple):
    """Places among some tokens."""

    negations: Positions
    targets: Positions
    """The token that each negation bears on, or its own if there is none."""


def negated(tokens: Tokens, is_negation: Mask, is_term: Mask) -> Negated:
    """Pair each negation with the next term of its clause, or else the one before it."""
    is_only = np.array([word in _ONLY for word in tokens.words], bool)[tokens.places]
    precedes_only = np.append(is_only[1:], False) & ~tokens.ends_clause
    negations = np.flatnonzero(is_negation & ~precedes_only)
    terms = np.flatnonzero(is_term)
    if not len(terms):
        return Negated(negations, negations)
    clauses: Positions = np.cumsum(tokens.ends_clause) - tokens.ends_clause
    following = np.searchsorted(terms, negations)
    before = terms[np.maximum(following - 1, 0)]
    after = terms[np.minimum(following, len(terms) - 1)]
    targets = np.where(clauses[before] == clauses[negations], before, negations)
    return Negated(negations, np.where(clauses[after] == clauses[negations], after, targets))
