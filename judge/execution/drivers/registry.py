"""Which languages have a generated driver. Each is imported only when a solution or a starter needs it."""

import importlib
from typing import TYPE_CHECKING

from judge.model.signature import Interface

if TYPE_CHECKING:
    from judge.execution.drivers.base import Driver

LANGUAGES = ("cpp", "java", "javascript")


def driver_for(language: str, interface: Interface | None) -> "Driver | None":
    """None for a game, and where solutions are only programs."""
    if language not in LANGUAGES or interface is None or interface.move:
        return None
    definition = importlib.import_module(f"judge.execution.languages.{language}").LANGUAGE
    driver: Driver = importlib.import_module(f"judge.execution.drivers.{language}").DRIVER(
        interface.signature, definition
    )
    return driver
