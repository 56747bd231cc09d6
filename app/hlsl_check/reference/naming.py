"""Which functions or methods a person means by a word."""

from collections.abc import Collection


def names_meant_by(word: str, known: Collection[str]) -> list[str]:
    """One function or `Type::Method`, else a type's methods, else a method on each of its types.

    The word's own letter case goes first, as `abort` is a function and `Abort` a method.
    """
    for spell in (str, str.lower):
        wanted = spell(word)
        whole = [name for name in known if spell(name) == wanted]
        if matches := whole or [name for name in known if wanted in _parts_of(spell(name))]:
            return matches
    return []


def spellings_of(known: Collection[str]) -> set[str]:
    """Every word that means some of them, for a hint at a near miss."""
    return {word for name in known for word in (name, *_parts_of(name))}


def _parts_of(name: str) -> tuple[str, ...]:
    """`dx::HitObject::IsHit` is also meant by its type, its method, or without its namespace."""
    type_name, _, method = name.rpartition("::")
    bare_type = type_name.rpartition("::")[2]
    return (type_name, bare_type, method, f"{bare_type}::{method}") if type_name else ()
