"""The one exception that users are meant to see."""


class InputError(ValueError):
    """A fault that the user can mend. The message names the cell, file or setting."""
