"""Requests made from the OpenAPI document, valid and not: none may fail the server or get an undocumented reply."""

import subprocess
import sys

from innernet_tui.model.pages import Edit

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"
# Made-up names would only ever meet a 404, so the requests go to things that exist.
SETTINGS = """
[parameters]
"path.slug" = "atlas"
"path.branch" = "idea"
"path.name" = "idea"
"path.commit" = "{commit}"
"""


def test_schemathesis_finds_no_fault(sqlite_server, tmp_path):
    sqlite_server.reset()
    backend = sqlite_server.backend()
    backend.create_project("atlas", edits=[Edit("idea", "# Idea\n"), Edit("idea", "{}", "node")])
    backend.memory("atlas").branches.fork("idea")
    commit = backend.memory("atlas").pages.save([Edit("idea", "# Idea\n\nMore.\n")], branch="idea").commit
    (tmp_path / "schemathesis.toml").write_text(SETTINGS.format(commit=commit))
    command = [sys.executable, "-Xutf8", "-m", "schemathesis.cli", "run", f"{sqlite_server.url}/openapi.json"]
    options = ["--checks", CHECKS, "--phases", "fuzzing", "--max-examples", "5", "--seed", "1"]
    options += ["--exclude-operation-id", "delete_the_project"]  # or the rest would only meet a 404
    key = ["--header", f"Authorization: Bearer {sqlite_server.key('tester')}"]
    ran = subprocess.run([*command, *options, *key], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "PUT /api/v1/projects/atlas/branches/idea/dimensions/idea 200" in sqlite_server.log
