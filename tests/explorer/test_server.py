"""The app's guards and its process. Every request goes to a server that the test started."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile

import httpx
import psutil
import pytest

from basketry.app import serving
from basketry.cli.program import run
from basketry.options.app import AppOptions

ORDERS = b"order,item\n1,tea\n1,jam\n2,tea\n"


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with (
        serving(AppOptions(upload_limit=1)) as address,
        httpx.Client(base_url=address, trust_env=False, timeout=120) as client,
    ):
        yield client


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def step(client, key, name, reading=(), mining=()):
    sent = {"reading": dict(reading), "mining": dict(mining)}
    return json.loads(client.post(f"/uploads/{key}/{name}", json=sent).text.splitlines()[-1])


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:{port}", "Origin": "http://localhost:{port}"}, 200),
        ({"Host": "shop.example:{port}"}, 403),
        ({"Host": "shop.example:{port}", "Origin": "http://shop.example:{port}"}, 403),
        ({"Origin": "https://shop.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
    ids=str,
)
def test_other_hosts_and_origins_are_refused(client, tmp_path, headers, status):
    headers = {name: value.format(port=client.base_url.port) for name, value in headers.items()}
    assert client.post("/uploads", content=ORDERS, headers=headers).status_code == status
    assert len(files_in(tmp_path)) == (status == 200)


@pytest.mark.parametrize("content", [b"x" * 1_000_001, [b"x" * 600_000] * 2], ids=type)
def test_an_upload_past_the_limit_leaves_nothing(client, tmp_path, content):
    answer = client.post("/uploads", content=content)
    assert (answer.status_code, "limit of 1 MB" in answer.text) == (413, True)
    assert not files_in(tmp_path)


@pytest.mark.parametrize(
    "name", ["{own}", "../../own.csv", "..", "", "*.csv", "é" * 300, "[1].csv"]
)
def test_a_name_is_never_a_path(client, tmp_path, name):
    own = tmp_path / "own.csv"
    own.write_text("order,item\n1,private\n")
    sent = client.post("/uploads", params={"name": name.format(own=own)}, content=ORDERS).json()
    assert step(client, sent["key"], "columns")["answer"]["rows"][0] == ["1", "tea"]
    assert [path.parent.name for path in files_in(tmp_path) if path != own] == [sent["key"]]
    assert "private" in own.read_text()


def test_no_option_that_names_a_file_is_taken(client, tmp_path):
    key, own = client.post("/uploads", content=ORDERS).json()["key"], str(tmp_path / "own.csv")
    for name in "source", "hierarchy", "previous":
        assert name in step(client, key, "forecast", reading={name: own})["error"]
        assert name in step(client, key, "forecast", mining={name: own})["error"]
    assert client.get(f"/uploads/{key}/made/orders").status_code == 404
    assert client.post(f"/uploads/{key}/columns", content=b"[").status_code == 400
    client.delete(f"/uploads/{key}")
    assert not files_in(tmp_path)


def test_a_port_that_is_taken_or_impossible_is_explained(client, capsys):
    for port, message in (client.base_url.port, "is in use"), (70_000, "at most 65535"):
        assert run(["app", "--no-browser", "--port", str(port)]) == 2
        assert message in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_it_listens_on_loopback_and_removes_its_uploads_on_exit(ending, tmp_path):
    command = [sys.executable, "-m", "basketry", "app", "--no-browser"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://[\d.:]+", process.stderr.readline())[0]
            httpx.post(f"{address}/uploads", content=ORDERS, trust_env=False, timeout=60)
            sockets = psutil.Process(process.pid).net_connections()
            assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
            assert [path.read_bytes() for path in files_in(tmp_path)] == [ORDERS]
            process.send_signal(getattr(signal, ending))
            assert "Traceback" not in process.communicate(timeout=30)[1]
        finally:
            process.kill()
    assert not list(tmp_path.iterdir())
