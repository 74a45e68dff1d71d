"""The exceptions that users are meant to see."""


class InputError(ValueError):
    """A fault that the user can mend. The message names the cell, file or setting."""


class UnstoredValueError(InputError):
    """A cell is needed whose formula no spreadsheet has calculated."""
