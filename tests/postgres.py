"""A throw-away PostgreSQL on loopback, from whatever installation the machine has."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg

PASSWORD = "correct-horse"


def find_programs():
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    found = shutil.which("initdb", path=os.pathsep.join([*os.get_exec_path(), *debian]))
    return found and Path(found).parent


class Cluster:
    def __init__(self, programs):
        self._programs = programs
        self._numbers = count()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"postgresql://innernet:{PASSWORD}@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="innernet-postgres-"))
        self._user = "postgres" if getattr(os, "geteuid", lambda: 1)() == 0 else None  # it refuses to run as root
        (self._folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-U", "innernet", "--pwfile=password", "-A", "md5", "-E", "UTF8", "--no-locale", "-N")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        # Only the server is ever crashed, not the machine. With fsync, recovery would first flush every test's tables.
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "-l", "log", "-o", options)

    def stop(self):
        """As a crash would: no checkpoint, so the next start recovers from its write-ahead log."""
        self._run("pg_ctl", "stop", "--wait", "-m", "immediate")

    def new_store(self):
        name = f"store{next(self._numbers)}"
        with psycopg.connect(self.url) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{self.url}?options=-csearch_path%3D{name}"

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, stdout=subprocess.DEVNULL, check=True)
