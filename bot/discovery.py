"""Loading a package whose modules register themselves."""

import pkgutil
from importlib import import_module


def import_modules(package: str) -> None:
    for module in pkgutil.iter_modules(import_module(package).__path__, f"{package}."):
        import_module(module.name)
