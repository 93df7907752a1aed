import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import requests

from tests.processes import Machine, answer_to, children_of, free_port, wait_for


def test_a_new_workspace_is_served_privately_survives_a_dead_worker_and_stops_on_ctrl_c(tmp_path):
    machine = Machine(tmp_path / "data")
    with machine.serving() as server:
        link = re.search(r"http://\S+/join/\S+", server.log.read_text())[0]
        assert "Welcome to Tipsmith" in requests.get(link).text
        assert "URLconf" not in requests.get(f"{server.url}/no-such-page/").text
        sockets = [found for child in children_of(server, "gunicorn") for found in child.net_connections()]
        assert {found.laddr.ip for found in sockets if found.status == "LISTEN"} == {"127.0.0.1"}
        assert (machine.folder / "secret-key").stat().st_mode & 0o077 == 0
        assert machine.folder.stat().st_mode & 0o077 == 0

        wait_for(lambda: all(answer_to(f"{server.url}/readyz")["workers"].values()))
        [worker] = children_of(server, "--lane=prompt")
        worker.kill()
        wait_for(lambda: [other for other in children_of(server, "--lane=prompt") if other != worker])

        family = server.children(recursive=True)
        os.killpg(server.pid, signal.SIGINT)
        assert server.wait(30) == 0
        assert psutil.wait_procs(family, timeout=10)[1] == []


def test_a_failed_download_says_what_to_do_and_leaves_the_app_up(tmp_path, empty_hub):
    with Machine(tmp_path / "data", **empty_hub).serving() as server:
        wait_for(lambda: "Labelling works" in server.log.read_text())
        assert re.search("HF_ENDPOINT.*TIPSMITH_BASE_MODELS", server.log.read_text())
        assert "Traceback" not in server.log.read_text()
        assert requests.get(f"{server.url}/sign-in/").ok


def test_a_port_in_use_is_one_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        message = Machine(tmp_path).run("serve", "--port", str(taken.getsockname()[1]), succeeds=False)
    assert "Try another --port" in message


def test_a_workspace_is_copied_before_an_upgrade_and_refused_after_a_downgrade(tmp_path):
    machine = Machine(tmp_path)
    machine.run("migrate", "workspace")
    machine.run("invite", "--roles", "admin")
    [copy] = (tmp_path / "backups").iterdir()
    with closing(sqlite3.connect(copy)) as before:
        assert before.execute("SELECT DISTINCT app FROM django_migrations").fetchall() == [("workspace",)]

    with closing(sqlite3.connect(tmp_path / "tipsmith.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('corpus', '9999_x', '2099-01-01')")
    assert "newer version" in machine.run("serve", "--port", str(free_port()), succeeds=False)


def test_the_deployment_check_is_clean_behind_https(tmp_path):
    output = Machine(tmp_path, TIPSMITH_URL="https://tips.example.com").run("check", "--deploy", "--fail-level=WARNING")
    assert "no issues" in output


def test_a_shared_database_needs_a_shared_secret(tmp_path):
    machine = Machine(tmp_path, DATABASE_URL="postgres://tipsmith@127.0.0.1/tipsmith")
    assert "set SECRET_KEY" in machine.run("backup", succeeds=False)


def test_the_migrations_match_the_models(tmp_path):
    assert "No changes" in Machine(tmp_path).run("makemigrations", "--check", "--dry-run")


def test_neither_the_web_app_nor_any_commands_help_loads_a_numeric_library(tmp_path):
    script = """
import sys
import tipsmith.wsgi, tipsmith.urls
from django.core.management import get_commands, load_command_class
for name, app in get_commands().items():
    if "." not in app:
        load_command_class(app, name).create_parser("tipsmith", name)
print(*{"torch", "transformers", "onnxruntime", "jieba", "gensim", "faiss", "sklearn", "scipy"} & set(sys.modules))
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], env=Machine(tmp_path).environment, text=True)
    assert loaded.split() == []
