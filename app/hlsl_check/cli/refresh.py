"""Regenerate the facts under checklists/ from a git checkout of DXC or of SPIRV-Headers.

Categories, issue numbers and the TOML files are kept. The DXC checkout's utils/hct/hctdb.py
is run, so use one that you trust.

examples:
  hlsl-check refresh --dxc ../DirectXShaderCompiler
  hlsl-check refresh --spirv-headers ../SPIRV-Headers
"""

import argparse
from pathlib import Path

from hlsl_check.data import DATA_FOLDER
from hlsl_check.errors import InputError
from hlsl_check.reference.refresh.dxc import dxc_fact_files
from hlsl_check.reference.refresh.spirv import spirv_fact_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dxc", type=Path, metavar="DIR", help="a checkout of microsoft/DirectXShaderCompiler"
    )
    parser.add_argument(
        "--spirv-headers", type=Path, metavar="DIR", help="a checkout of KhronosGroup/SPIRV-Headers"
    )


def run(arguments: argparse.Namespace) -> int:
    if not (arguments.dxc or arguments.spirv_headers):
        raise InputError("name a checkout with --dxc or --spirv-headers")
    # All is read before anything is written, so that an error leaves the files as they were.
    files: dict[str, str] = {}
    if arguments.dxc:
        files |= dxc_fact_files(arguments.dxc, DATA_FOLDER)
    if arguments.spirv_headers:
        files |= spirv_fact_files(arguments.spirv_headers)
    for name, text in files.items():
        file = DATA_FOLDER / name
        print(f"{'updated' if _replace(file, text) else 'unchanged'} {file}")
    return 0


def _replace(file: Path, text: str) -> bool:
    """Whether the file had to change. It is never left half written, as it may hold edits."""
    content = text.encode()
    if file.is_file() and file.read_bytes() == content:
        return False
    draft = file.with_suffix(".new")
    draft.write_bytes(content)
    draft.replace(file)
    return True
