"""Kattis problem packages, legacy and 2025-09. Real ones mix the two, so files count for more than versions."""

from judge.specs.formats.kattis.package import load

__all__ = ["load"]
