"""A real `serve` process on a free loopback port. One serves a whole test session: `reset` empties it between tests."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx

from innernet_tui.engine import open_engine
from innernet_tui.engine.access.keys import new_key
from innernet_tui.model.actors import Actor
from innernet_tui.remote import open_remote
from tests.systems import home_at


class RunningServer:
    """`db` is a path or a `postgresql://` URL. `folder` takes the server's log and stands in for its home."""

    def __init__(self, db, folder, port=0, options=(), environment=None):
        self._options, self._environment = options, environment or {}
        self.db, self.folder, self.port = db, folder, port
        self.log_file = folder / f"serve-{os.urandom(4).hex()}.log"
        self.engine = open_engine(db, Actor("operator", "cli"))  # the same store, for setting up and looking behind
        self._keys, self._clients, self._blank = {}, [], None

    def __enter__(self):
        self.start()
        if "://" not in str(self.db):
            self._blank = sqlite3.connect(":memory:", check_same_thread=False)
            with closing(sqlite3.connect(self.db)) as store:
                store.backup(self._blank)
        return self

    def __exit__(self, *_):
        self._close_clients()
        self.stop()
        self.engine.close()
        if self._blank:
            self._blank.close()

    def start(self):
        """After `stop`, it comes back on the same port."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("INNERNET_")}
        environment |= home_at(self.folder) | self._environment
        command = [sys.executable, "-m", "innernet_tui", "serve", "--db", self.db, "--port", str(self.port), "--json"]
        command += self._options
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=environment)
        with self.process.stdout:
            said = json.loads(self.process.stdout.readline() or "{}")
        if "url" not in said:
            self.process.wait()
            raise RuntimeError(f"The server did not start: {self.log}")
        self.url = said["url"]
        self.port = int(self.url.rpartition(":")[2])

    def stop(self, *, kill=False):
        """Returns its exit status."""
        self.process.kill() if kill else self.process.terminate()
        return self.process.wait(60)

    @property
    def log(self):
        return self.log_file.read_text("utf-8")

    def key(self, user):
        if user not in self._keys:
            self._keys[user] = new_key(self.engine, user)[0]
        return self._keys[user]

    def backend(self, user="tester", trigger="cli", url=None):
        """Closed by the next `reset`. `url` is a proxy's, or another server's on the same store."""
        self._clients.append(open_remote(url or self.url, self.key(user), Actor(user, trigger)))
        return self._clients[-1]

    def http(self, user="tester"):
        """Plain REST, under /api/v1. With `user` None there is no key."""
        headers = {"Authorization": f"Bearer {self.key(user)}"} if user else {}
        options = {"trust_env": False, "timeout": 60, "verify": False}  # no TLS here, so no certificates to load
        self._clients.append(httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, **options))
        return self._clients[-1]

    def reset(self):
        """Back to a new store, with no project and no key."""
        self._close_clients()
        self._keys.clear()
        if self._blank:
            with closing(sqlite3.connect(self.db, timeout=30)) as store:
                self._blank.backup(store)
            return
        with self.engine.database.transaction("write") as sql:
            for (table,) in sql.all(
                """SELECT DISTINCT table_name::text FROM information_schema.columns
                WHERE table_schema = current_schema() AND column_name IN ('id', 'project_id', 'chain_id', 'email')"""
            ):
                sql.run(f"DELETE FROM {table}")

    def _close_clients(self):
        while self._clients:
            self._clients.pop().close()
