"""Checkouts to time: real LLVM with one function on a branch, and larger ones made from that."""

import re
import time
from itertools import groupby

from hlsl_check.change.differences import mark_differences
from tests.support.checkout import Checkout
from tests.support.dxil import record_in, with_text
from tests.support.llvm import files_of, without_function

FUNCTION = "firstbitlow"
FILES_IN_LLVM = 170_000
FUNCTIONS_IN_LLVM = 100

_SPELLING = re.compile("firstbitlow?", re.IGNORECASE)
_LARGE_FOLDERS = ("llvm/test/CodeGen", "llvm/lib/Target", "clang/test", "mlir", "libcxx/test")


def base_and_head(llvm):
    head = files_of(llvm)
    return without_function(head, FUNCTION), head


def with_change(root, base, head):
    checkout = Checkout(root, base).branch()
    changed = {path: text for path, text in head.items() if base.get(path) != text}
    checkout.commit(changed, f"[HLSL] Implement {FUNCTION}")
    # Git hashes again every file that is as young as its index, which few are in real use.
    time.sleep(1)
    checkout.git("status")
    return checkout


def adding_a_much_used_function(_, head):
    """Six other functions call `dot`, so a review has to trace them too."""
    return without_function(head, "dot"), head


def also_breaking_another(base, head):
    """A review then has to trace the base as well."""
    return base, with_text(head, record_in(head, "Sin"), "")


def padded_to_full_size(base, head):
    """Only the number of the other files matters, as nothing should open them."""
    padding = {
        f"{_LARGE_FOLDERS[number % 5]}/Other{number // 60}/a-name-of-usual-length-{number}.ll": "\n"
        for number in range(FILES_IN_LLVM - len(head))
    }
    return base | padding, head | padding


def with_more_tests(base, head):
    copies = {
        re.sub(r"(\.\w+)$", rf"-copy{number}\1", path): text
        for path, text in base.items()
        if "/test/" in path
        for number in range(9)
    }
    return base | copies, head | copies


def with_larger_change(base, head):
    return base, _with_twins(base, head, 9, keep_original=True)


def with_more_functions(base, head):
    count = 9 * FUNCTIONS_IN_LLVM
    return tuple(_with_twins(base, head, count, keep_original=keep) for keep in (False, True))


def _with_twins(base, head, count, *, keep_original):
    """Repeats all that the change adds, under other names."""

    def versions(text):
        twins = [_SPELLING.sub(f"twin{number}x", text) for number in range(count)]
        return [*twins, text] if keep_original else twins

    files = dict(base)
    for path, text in head.items():
        if path not in base:
            files |= zip(versions(path), versions(text), strict=True)
        elif text != base[path]:
            marked = mark_differences(base[path].splitlines(True), text.splitlines(True))
            files[path] = ""
            for marker, lines in groupby(marked, lambda line: line[0]):
                block = "".join(line[1:] for line in lines)
                if marker != "-":
                    files[path] += "".join(versions(block)) if marker == "+" else block
    return files
