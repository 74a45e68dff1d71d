"""A file for each clustering method besides K-means. It has the method's name, and its SETTINGS."""

from importlib import import_module
from pkgutil import iter_modules

from xl_kmeans.settings.kmeans import Settings

METHODS: dict[str, type[Settings]] = {"kmeans": Settings} | {
    module.name: import_module(f"{__name__}.{module.name}").SETTINGS
    for module in iter_modules(__path__)
}
