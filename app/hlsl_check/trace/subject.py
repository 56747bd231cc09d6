"""What a checklist is about."""

from typing import NamedTuple

from hlsl_check.reference.functions import functions
from hlsl_check.reference.model import Function


class Subject(NamedTuple):
    """A free function, or a method of the type that `type_name` names."""

    name: str
    type_name: str | None = None

    def __str__(self) -> str:
        return f"{self.type_name}::{self.name}" if self.type_name else self.name

    @property
    def facts(self) -> Function | None:
        """What DXC says of it, if DXC has it."""
        return functions().get(str(self))

    def sort_key(self) -> tuple[str, str]:
        return str(self).lower(), str(self)
