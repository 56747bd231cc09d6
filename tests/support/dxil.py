"""Writes op records into a tree's `DXIL.td`, and takes them out."""

import re

from hlsl_check.config import Config
from hlsl_check.review import review
from hlsl_check.rules import all_rules
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import change_between

DXIL = "llvm/lib/Target/DirectX/DXIL.td"


def record(name, opcode, op_class, **fields):
    fields.setdefault("stages", "[Stages<DXIL1_0, [all_stages]>]")
    body = "".join(f"  let {field} = {value};\n" for field, value in fields.items() if value)
    return f"def {name} : DXILOp<{opcode}, {op_class}> {{\n{body}}}\n\n"


def record_in(files, name):
    return re.search(rf"^def {name} *: *DXILOp<.*?^}}\n", files[DXIL], re.M | re.S)[0]


def with_text(files, old, new):
    assert old in files[DXIL]
    return files | {DXIL: files[DXIL].replace(old, new, 1)}


def added_with(files, name, old="", new=""):
    """The base and the head of a change that adds the record, with `old` in it replaced."""
    text = record_in(files, name)
    assert old in text
    return with_text(files, text, ""), with_text(files, text, text.replace(old, new, 1))


def dxil_findings(base, head):
    """Quicker than a whole review: no other rule, and only the changed tests."""
    others = {rule.id: None for rule in all_rules().values() if rule.group != "dxil"}
    change = change_between(base, head)
    seen = {p: text for p, text in head.items() if "/test/" not in p or p in change.files}
    return list(review(change, MemoryTree(seen), config=Config(rules=others)).findings)
