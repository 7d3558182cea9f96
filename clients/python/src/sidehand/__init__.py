"""The Python client of Sidehand. Each tool is a method of `Sidehand`, and `sidehand.types` has their shapes."""

from ._client import Sidehand, SidehandError

__all__ = ["Sidehand", "SidehandError"]
