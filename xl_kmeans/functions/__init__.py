"""The worksheet functions as plain Python: cell values in, cell values out, and no host."""

from importlib import import_module
from pkgutil import iter_modules

from xl_kmeans.functions.declaration import FUNCTIONS

__all__ = ["FUNCTIONS"]

# Importing a module declares its functions.
for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
