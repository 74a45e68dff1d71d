"""The worksheet functions as plain Python: cell values in, cell values out, and no host."""

# Importing these declares their functions.
from xl_kmeans.functions import (  # noqa: F401
    choosing,
    clustering,
    geometry,
    grading,
    methods,
    notes,
    reuse,
    sample,
    trust,
    understanding,
)
from xl_kmeans.functions.declaration import FUNCTIONS

__all__ = ["FUNCTIONS"]
