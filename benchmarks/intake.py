"""Times durable webhook intake beside Probot with a handler that does nothing.

    python -m benchmarks.intake [--seconds 5] [--rounds 3] [--database-url URL]

Both take GitHub's example of a `synchronize` payload, 24 KB, for 200 pull requests, over 16
connections on loopback. Neither does a review. It needs wrk and npm. Linux only.
"""

import argparse
import hmac
import json
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import func, select

from hlsl_check.store import Store
from hlsl_check.store.tables import DeliveryRow
from tests.support.fake_github import FakeGitHub
from tests.support.server import environment_for, wait_until

PEERS = ["probot@14.3.5", "@octokit/webhooks-examples@7.6.1"]
PULL_REQUESTS = 200
PROBOT_APP = 'export default (app) => { app.on("pull_request", async () => {}); };'


def write_payloads(scratch, secret):
    """A signature and a payload on alternate lines, for intake.lua."""
    examples = scratch / "node_modules/@octokit/webhooks-examples/api.github.com/index.json"
    event = next(one for one in json.loads(examples.read_bytes()) if one["name"] == "pull_request")
    payload = next(one for one in event["examples"] if one["action"] == "synchronize")
    with (scratch / "payloads").open("w") as lines:
        for number in range(1, PULL_REQUESTS + 1):
            payload["number"] = payload["pull_request"]["number"] = number
            body = json.dumps(payload, separators=(",", ":"))
            digest = hmac.new(secret.encode(), body.encode(), "sha256").hexdigest()
            print(f"sha256={digest}", body, sep="\n", file=lines)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def load(scratch, port, seconds):
    """How many requests were answered, all with success."""
    script = Path(__file__).with_suffix(".lua")
    command = ["wrk", "-t1", "-c16", f"-d{seconds}s", "--timeout=10s", "-s", script]
    command += [f"http://127.0.0.1:{port}/webhook", "--", scratch / "payloads", str(time.time())]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    if "Non-2xx" in report or "Socket errors" in report:
        sys.exit(report)
    return int(re.search(r"(\d+) requests in", report)[1])


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure(scratch, command, environment, seconds):
    port = free_port()
    with subprocess.Popen(
        [*command, f"--port={port}"],
        cwd=scratch,
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
    ) as server:
        try:
            wait_until(lambda: is_listening(port))
            warm_up = load(scratch, port, 2)
            cpu_before = cpu_seconds(server.pid)
            answered = load(scratch, port, seconds)
            cpu = cpu_seconds(server.pid) - cpu_before
            peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())
        finally:
            server.kill()  # No clean shutdown: what was answered must be stored already.
    return {
        "answered": warm_up + answered,
        "requests a second": answered / seconds,
        "CPU µs a request": cpu / answered * 1e6,
        "peak MB": int(peak[1]) / 1024,
    }


def count_deliveries(database_url):
    with closing(Store.open(database_url)) as store, store.database.read() as connection:
        return connection.scalar(select(func.count()).select_from(DeliveryRow))


def compare(scratch, github, options):
    subprocess.run(["npm", "install", "--silent", "--prefix", scratch, *PEERS], check=True)
    (scratch / "app.mjs").write_text(PROBOT_APP)
    write_payloads(scratch, github.app.webhook_secret)
    database_url = options.database_url or f"sqlite:///{scratch / 'hlsl-check.db'}"
    our_settings = environment_for(github, scratch, DATABASE_URL=database_url)
    our_command = [Path(sys.executable).with_name("hlsl-check"), "serve", "--jobs", "0"]
    their_settings = {
        "APP_ID": str(github.app.id),
        "PRIVATE_KEY": github.app.private_key,
        "WEBHOOK_SECRET": github.app.webhook_secret,
        "WEBHOOK_PATH": "/webhook",
        "GHE_HOST": github.url.removeprefix("http://"),
        "GHE_PROTOCOL": "http",
        "HOST": "127.0.0.1",
        "LOG_LEVEL": "warn",
        "NODE_ENV": "production",
    }
    their_command = [scratch / "node_modules/.bin/probot", "run", "./app.mjs"]

    ours, theirs = [], []
    stored_before = count_deliveries(database_url)
    for _ in range(options.rounds):
        ours.append(measure(scratch, our_command, our_settings, options.seconds))
        theirs.append(measure(scratch, their_command, their_settings, options.seconds))
    answered = sum(run["answered"] for run in ours)
    stored = count_deliveries(database_url) - stored_before
    if stored < answered:
        sys.exit(f"{answered} deliveries were answered but only {stored} stored")

    print(f"{'median':<20}{'hlsl-check':>12}{'Probot':>10}{'ratio':>8}")
    for figure in list(ours[0])[1:]:
        we, they = (statistics.median(run[figure] for run in runs) for runs in (ours, theirs))
        print(f"{figure:<20}{we:>12.0f}{they:>10.0f}{we / they:>7.2f}x")
    print(f"all {answered} answered deliveries were stored; load average {os.getloadavg()[0]:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seconds", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--database-url", help="a database to fill (default: a new SQLite file)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, FakeGitHub(scratch) as github:
        compare(Path(scratch), github, options)


if __name__ == "__main__":
    main()
