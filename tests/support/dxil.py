"""Writes op records into a tree's `DXIL.td`, and takes them out."""

import re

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
