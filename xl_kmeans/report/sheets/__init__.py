"""A file, or a folder, for each kind of sheet."""

from importlib import import_module
from pkgutil import iter_modules

# Importing a module declares its sheets.
for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
