"""What a checklist is about."""

from typing import NamedTuple

from hlsl_check.reference.functions import functions
from hlsl_check.reference.methods import VULKAN_NAMESPACE, methods
from hlsl_check.reference.model import Function


class Subject(NamedTuple):
    """A free function, or a method of the type that `type_name` names."""

    name: str
    type_name: str | None = None

    @classmethod
    def named(cls, name: str) -> Subject:
        """`sin`, or `Texture2D::Sample`."""
        type_name, _, last = name.rpartition("::")
        return cls(last, type_name or None)

    def __str__(self) -> str:
        return f"{self.type_name}::{self.name}" if self.type_name else self.name

    @property
    def facts(self) -> Function | None:
        """What DXC says of it, if DXC has it."""
        return (methods() if self.type_name else functions()).get(str(self))

    @property
    def is_method(self) -> bool:
        """False for `vk::ReadClock`, which headers declare as they do any function."""
        return self.type_name not in (None, VULKAN_NAMESPACE)

    def sort_key(self) -> tuple[str, str]:
        return str(self).lower(), str(self)
