"""The exceptions that users are meant to see."""


class InputError(ValueError):
    """A fault that the user can mend. The message names the cell, file or setting."""


class AbsentError(InputError, AttributeError):
    """A result lacks what only other kinds have. hasattr then says so, and does not fail."""


class UnstoredValueError(InputError):
    """A cell is needed whose formula no spreadsheet has calculated."""
