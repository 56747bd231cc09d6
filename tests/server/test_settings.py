import json
import logging
import os

import pytest

from hlsl_check.errors import InputError
from hlsl_check.server.credentials import Credentials, load_credentials, save_credentials
from hlsl_check.server.logs import JsonFormatter
from hlsl_check.server.settings import Settings
from hlsl_check.store import Store
from tests.support.server import environment_for


@pytest.fixture
def load(github, tmp_path):
    return lambda **more: load_credentials(Settings.read(environment_for(github, tmp_path, **more)))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"APP_ID": "Iv1.abc"}, "numeric id"),
        ({"APP_ID": ""}, "APP_ID is not set"),
        ({"PRIVATE_KEY_FILE": " "}, "PRIVATE_KEY_FILE is not set"),
        ({"PRIVATE_KEY_FILE": "absent.pem"}, "cannot read the private key absent.pem"),
        ({"PRIVATE_KEY_FILE": __file__}, "is not the App's private key"),
        ({"PRIVATE_KEY_FILE": "-----BEGIN RSA PRIVATE KEY-----\nhunter2"}, "must name a file"),
        ({"GITHUB_API_URL": "api.github.com"}, "GITHUB_API_URL must be an address"),
        ({"CATCH_UP_SECONDS": "5m"}, "CATCH_UP_SECONDS must be from 1"),
    ],
)
def test_a_bad_setting_is_named(load, settings, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        load(**settings)
    assert "hunter2" not in str(refusal.value)


def test_the_default_database_is_in_the_data_folder_whatever_its_name(tmp_path):
    folder = tmp_path / "my bot@100%25 #1"
    Store.open(Settings.read({"HLSL_CHECK_DATA_DIR": str(folder)}).database_url).close()
    assert (folder / "hlsl-check.db").exists()


@pytest.mark.skipif(os.name != "posix", reason="Windows guesses any user's home")
def test_a_home_folder_that_does_not_exist_is_named(load):
    with pytest.raises(InputError, match="no home folder for ~no-such-user"):
        load(DATA_DIR="~no-such-user/data")


def test_a_key_saved_by_notepad_is_the_same_key(github, load, tmp_path):
    saved = tmp_path / "notepad.pem"
    saved.write_text(github.app.private_key, encoding="utf-8-sig", newline="\r\n")
    assert load(PRIVATE_KEY_FILE=saved) == load()


def test_a_variable_overrides_its_part_of_the_saved_credentials(load, tmp_path):
    (tmp_path / "data").mkdir()
    save_credentials(tmp_path / "data", Credentials(1, "key", "old"))
    assert load(with_credentials=False, WEBHOOK_SECRET="new") == Credentials(1, "key", "new")


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_only_their_owner_can_read_the_saved_credentials(tmp_path):
    save_credentials(tmp_path, Credentials(1, "key", "secret"))
    assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o600]


def test_credentials_that_cannot_be_read_are_named(load, tmp_path):
    (tmp_path / "data" / "credentials.json").mkdir(parents=True)
    with pytest.raises(InputError, match=r"cannot read .*credentials\.json"):
        load()


def test_damaged_credentials_are_not_quoted(load, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "credentials.json").write_text('{"private_key": "hunter2"')
    with pytest.raises(InputError, match="damaged") as refusal:
        load()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "Bearer ghs_4242_a-b.hunter2_c",
        "github_pat_11A_hunter2",
        "Bearer eyJhbGciOi.eyJpc3M.hunter2",
        "postgresql://bot:hunter2@db/bot",
        "postgresql://bot:a@hunter2@db/bot",
        "POST /app-manifests/hunter2/conversions",
        "-----BEGIN RSA PRIVATE KEY-----\nhunter2\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_a_log_line_is_json_without_the_secret(text):
    error = (ValueError, ValueError(text), None)
    fields = {"msg": "failed: %s\n", "args": (text,), "exc_info": error, "url": text, "number": 7}
    line = JsonFormatter().format(logging.makeLogRecord(fields | {"levelname": "ERROR"}))
    assert "hunter2" not in line
    assert "\n" not in line
    assert json.loads(line)["number"] == 7
