"""A C++ expression or declaration, as the parser gives it."""

from enum import Enum, auto
from typing import NamedTuple

from hlsl_check.source.cpp import Fragment


class Form(Enum):
    # `word` is a name or a string.
    WORD = auto()
    # `word` is the number, in decimal.
    NUMBER = auto()
    # `operand.word`
    FIELD = auto()
    # `word<template_arguments>(arguments)`. A method has its object as the operand.
    CALL = auto()
    # `operand(arguments)`, as in `Checks[I](Type)`.
    CALL_OF_VALUE = auto()
    # `(word)operand`
    CAST = auto()
    # `word` is the operator, which for an index is `[]`.
    PREFIX = auto()
    SUFFIX = auto()
    BINARY = auto()
    # `first ? second : third`
    CHOICE = auto()
    # `{arguments}`
    LIST = auto()
    # The arguments are its parameters, then its body.
    LAMBDA = auto()
    # `operand = argument`. `word` is empty, or the `|` of `|=`.
    ASSIGNMENT = auto()
    # `Type word = argument`, `Type word`, or `Type word[operand]`.
    DECLARATION = auto()
    # `auto [word, ...] = argument`
    UNPACKING = auto()
    # `Type word : argument`, in the head of a loop.
    EACH = auto()
    # It is beyond us.
    OTHER = auto()


class Expression(NamedTuple):
    form: Form
    whole: Fragment
    word: str = ""
    operands: tuple[Expression, ...] = ()
    # What stands in a list or after `=` is parsed only when it is needed, and much never is.
    arguments: tuple[Fragment, ...] = ()
    template_arguments: tuple[Fragment, ...] = ()
