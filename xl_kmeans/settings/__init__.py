"""Every setting, declared once.

The Python keywords, the command's flags, a formula's options, the settings shown on a result sheet
and the reference pages all come from these declarations. Nothing here is slow to load.
"""

from xl_kmeans.settings.declaration import RowSettings
from xl_kmeans.settings.kmeans import Settings

__all__ = ["RowSettings", "Settings"]
