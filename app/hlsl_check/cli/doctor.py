"""Check the GitHub App's database, credentials, permissions, events, webhook and
installations, and that it can read upstream's issues. It writes nothing to GitHub.

Run it with the same HLSL_CHECK_* variables as `serve`. It exits 1 if a check fails.

examples:
  hlsl-check doctor
"""

import argparse
import os

from hlsl_check.report.escape import printable
from hlsl_check.server.doctor import Grade, diagnose
from hlsl_check.server.logs import redact
from hlsl_check.server.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    failed = False
    for diagnosis in diagnose(Settings.read(os.environ)):
        failed |= diagnosis.grade is Grade.FAILED
        line = f"{diagnosis.grade:<8} {diagnosis.topic}: {diagnosis.finding}"
        print(printable(redact(line)), flush=True)
        if diagnosis.remedy:
            print(f"{'':<8} {printable(diagnosis.remedy)}")
    return int(failed)
