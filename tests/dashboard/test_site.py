import json
import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from hlsl_check.dashboard import output
from hlsl_check.dashboard.links import file_names
from hlsl_check.dashboard.output import MANIFEST, replace_output
from hlsl_check.errors import InputError
from tests.dashboard.reading import grid_of, parse, status_of

HEADER = "clang/lib/Headers/hlsl/hlsl_intrinsics.h"


def read(file):
    return parse(file.read_text(encoding="utf-8"))


def contents_of(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != MANIFEST)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def assert_links_resolve(folder):
    names = list(contents_of(folder))
    assert len({name.lower() for name in names}) == len(names)
    pages = {name: read(folder / name) for name in names if name.endswith(".html")}
    for name, page in pages.items():
        for link in map(urlsplit, page.addresses()):
            if link.scheme != "https":
                path = Path(name).parent / unquote(link.path) if link.path else name
                target = Path(os.path.normpath(path)).as_posix()
                assert target in names, (name, link)  # In this very case.
                assert not link.fragment or pages[target].all(id=link.fragment), (name, link)


@pytest.fixture(params=["small", "22.1.5"])
def tree(request):
    is_small = request.param == "small"
    return (
        request.getfixturevalue("checkout").root if is_small else request.getfixturevalue("llvm_22")
    )


def test_the_grid_equals_status_and_all_links_resolve(tree, run, tmp_path):
    out = tmp_path / "new" / "site"
    assert run("dashboard", "--repo", tree, "--out", out) == f"{out / 'index.html'}\n"
    status = json.loads(run("status", "--repo", tree, "--format", "json"))["intrinsics"]
    expected = {each["name"]: [step["state"] for step in each["steps"]] for each in status}
    assert list(grid_of(read(out / "index.html")).items()) == list(expected.items())
    assert len(list((out / "functions").iterdir())) == len(expected) > 200
    assert_links_resolve(out)
    audit = run("audit", "--repo", tree, "--format", "json", status=1)
    assert json.loads((out / "audit.json").read_bytes()) == json.loads(audit)


def test_it_claims_nothing_of_pull_requests(site):
    assert "in review" not in read(site / "index.html").text


def test_names_that_a_file_system_would_confuse_get_pages_of_their_own(checkout, run, tmp_path):
    names = ["Sin", "SIN", "aux"]
    added = "".join(f"float {name}(float x) {{ return x; }}\n" for name in names)
    text = (checkout.root / HEADER).read_text()
    checkout.write({HEADER: text.replace("namespace hlsl {\n", f"namespace hlsl {{\n{added}", 1)})
    run("dashboard", "--repo", checkout.root, "--out", tmp_path / "site")
    index = read(tmp_path / "site/index.html")
    for name in ["sin", *names]:
        link = index.one("tr", data_name=name).one("th").one("a")["href"]
        assert read(tmp_path / "site" / link).one("h1").text == name
    files = [file.name.lower() for file in (tmp_path / "site/functions").iterdir()]
    assert len(set(files)) == len(files)
    assert "aux.html" not in files


def test_file_names_stay_in_their_folder():
    assert list(file_names(["../x", "a/b", "a:b"]).values()) == ["---x", "a-b", "a-b-"]


def test_a_second_run_updates_the_site_and_keeps_the_user_s_files(checkout, run, tmp_path):
    out = tmp_path / "site"
    run("dashboard", "--repo", checkout.root, "--out", out)
    (out / "CNAME").write_text("mine")
    (out / "functions/notes.html").write_text("mine")
    checkout.write({"llvm/test/CodeGen/DirectX/sin.ll": None})
    run("dashboard", "--repo", checkout.root, "--out", out)
    assert status_of(read(out / "index.html"), "sin") == "partial"
    assert (out / "CNAME").read_text() == (out / "functions/notes.html").read_text() == "mine"


@pytest.mark.parametrize("mine", ["index.html", "static/base.css", "functions", "."])
def test_a_file_of_the_user_s_in_the_way_stops_it(checkout, run, tmp_path, mine):
    out = tmp_path / "outer" / "site"
    (out / mine).parent.mkdir(parents=True)
    (out / mine).write_text("mine")
    message = run("dashboard", "--repo", checkout.root, "--out", out, status=2)
    assert str(out / mine) in message
    assert list(contents_of(out.parent).values()) == [b"mine"]


def test_a_file_that_the_user_changed_is_theirs(tmp_path):
    replace_output(tmp_path, {"a": b"1", "sub/b": b"1", "sub/c": b"1"})
    (tmp_path / "sub/b").write_bytes(b"mine")
    with pytest.raises(InputError, match="b is not as an earlier run wrote it"):
        replace_output(tmp_path, {"a": b"2", "sub/b": b"2"})
    assert contents_of(tmp_path) == {"a": b"1", "sub/b": b"mine", "sub/c": b"1"}
    replace_output(tmp_path, {"a": b"2"})
    assert contents_of(tmp_path) == {"a": b"2", "sub/b": b"mine"}


def test_git_s_line_ends_are_no_change(tmp_path):
    replace_output(tmp_path, {"a": b"1\n"})
    for file in tmp_path.iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    replace_output(tmp_path, {"a": b"2\n"})
    assert contents_of(tmp_path) == {"a": b"2\n"}


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_nothing_is_written_through_a_link(tmp_path):
    (tmp_path / "a").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError):
        replace_output(tmp_path, {"a": b"1"})
    assert contents_of(tmp_path) == {}


def test_a_name_may_change_its_case_where_the_file_system_ignores_that(tmp_path):
    replace_output(tmp_path, {"Sin": b"1"})
    if not (tmp_path / "sin").exists():
        (tmp_path / "sin").hardlink_to(tmp_path / "Sin")  # Two names for one file, as there.
    replace_output(tmp_path, {"sin": b"2"})
    assert contents_of(tmp_path) == {"sin": b"2"}


def test_the_manifest_cannot_name_a_file_outside(tmp_path):
    replace_output(tmp_path / "site", {"a": b"1"})
    (tmp_path / "a").write_bytes(b"1")
    manifest = tmp_path / "site" / MANIFEST
    manifest.write_text(manifest.read_text().replace(" a", " ../a"))
    replace_output(tmp_path / "site", {"b": b"1"})
    assert (tmp_path / "a").exists()


def test_a_run_that_was_cut_off_is_finished_by_the_next(tmp_path, monkeypatch):
    replace_output(tmp_path, {"a": b"1", "b": b"1"})
    write = output._write

    def write_until_b(folder, path, content):
        if path == "b":
            raise KeyboardInterrupt
        write(folder, path, content)

    with monkeypatch.context() as patch:
        patch.setattr(output, "_write", write_until_b)
        with pytest.raises(KeyboardInterrupt):
            replace_output(tmp_path, {"a": b"2", "b": b"2"})
    replace_output(tmp_path, {"a": b"3", "b": b"3"})
    assert contents_of(tmp_path) == {"a": b"3", "b": b"3"}


def test_a_folder_that_is_no_checkout_is_refused(run, tmp_path):
    assert str(tmp_path) in run("dashboard", "--repo", tmp_path, "--out", tmp_path / "x", status=2)
    assert not (tmp_path / "x").exists()
