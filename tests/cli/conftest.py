from collections import namedtuple

import pytest

from hlsl_check.cli import main
from tests.support.checkout import Checkout
from tests.support.mistake import base_and_faulty_head

Result = namedtuple("Result", "status out err")


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs a command, by default in a folder that is no checkout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def checkout(tmp_path):
    """On a branch that adds firstbitlow, with a wrong name, class and result in DXIL.td."""
    base, head = base_and_faulty_head()
    checkout = Checkout(tmp_path / "llvm-project", base).branch()
    checkout.commit(head, "Implement firstbitlow")
    return checkout
