"""Matching by meaning, with the real model."""

import json
import shutil
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from innernet_tui.engine import embedding, open_engine
from innernet_tui.engine.embedding import load_model, update
from innernet_tui.errors import Unavailable
from innernet_tui.json_values import to_json
from innernet_tui.model.actors import Actor
from innernet_tui.text.tokens import compact_json
from tests.agent.client import over_http
from tests.contract.support import save
from tests.server.running import RunningServer
from tests.systems import move_home

PAGES = {
    "benefits": "# Benefits\n\n## Insurance\n\nHealth plans include an employee's partner and children.\n",
    "deploys": "# Deploys\n\nWe ship to production on Tuesdays. A rollback fails with zq417 if the cache is cold.\n",
    "pricing": "# Pricing\n\nprice: $12 a month\n\n## history\n- 2026-01-05 — price: was $9 → now $12\n",
    "office": "# 办公室\n\n办公室在上海。\n",
}
IN_OTHER_WORDS = "medical coverage for my spouse and kids"


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INNERNET_EMBED_MODEL", str(folder))
        with closing(open_engine(folder / "memory.db", Actor("tester", "cli"))) as backend:
            backend.create_project("empty", name="Empty")
        done = command(folder / "memory.db", "embed")
    if "Cannot download" in done.stderr or "is not installed" in done.stderr:
        pytest.skip(f"The embedding model cannot be had: {done.stderr}")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def memory(store, model_folder, monkeypatch):
    monkeypatch.setenv("INNERNET_EMBED_MODEL", str(model_folder))
    with closing(open_engine(store, Actor("tester", "cli"))) as backend:
        memory = backend.memory(backend.create_project("atlas", name="Atlas").slug)
        save(memory, PAGES)
        yield memory


def command(store, *arguments, program=("-m", "innernet_tui")):
    line = [sys.executable, *program, *arguments, "--db", str(store)]
    return subprocess.run(line, capture_output=True, encoding="utf-8")


def focus(memory, intent, **options):
    return [excerpt.ref for excerpt in memory.context(intent, **options).focus]


def test_the_command_turns_it_on_and_off(memory, store):
    assert not memory.context(IN_OTHER_WORDS).matched
    assert json.loads(command(store, "embed", "--json").stdout) == {"on": True, "embedded": 5}
    found = memory.context(IN_OTHER_WORDS)
    assert (found.matched, found.notice, found.focus[0].ref) == (True, None, "benefits#insurance")
    assert not any(excerpt.ref.startswith("deploys") for excerpt in found.focus)
    assert memory.verify().ok
    assert command(store, "embed", "--off").stdout == "atlas matches by words alone.\n"
    assert not memory.context(IN_OTHER_WORDS).matched


def test_the_rules_of_context_still_hold(memory):
    update.turn_on(memory.scope)
    memory.branches.fork("idea")
    memory.pages.supersede("pricing", "$12", "$99", branch="idea")
    now = memory.context("how much does a subscription cost?")
    assert [excerpt.content for excerpt in now.focus] == ["# Pricing\n\nprice: $12 a month"]
    assert "ledger:pricing" in focus(memory, "what did a subscription cost before?")
    held = [f"{excerpt.ref}@{excerpt.version}" for excerpt in now.focus]
    assert focus(memory, "how much does a subscription cost?", known=held) == []
    assert focus(memory, "zq417") == ["deploys#deploys"]
    assert focus(memory, "上海")[0].startswith("office")
    assert not memory.context("").matched
    assert not memory.context("volcanic eruptions \ud800").matched


def test_context_follows_saves_and_says_when_too_many_wait(memory):
    update.turn_on(memory.scope)
    assert focus(memory, IN_OTHER_WORDS)[0] == "benefits#insurance"
    save(memory, {"benefits": None, "pets": "Dogs are welcome at work.\n"})
    assert focus(memory, "can I bring my puppy?") == ["pets#top"]
    assert not memory.context(IN_OTHER_WORDS).matched
    save(memory, {f"note-{number:02}": f"Invoice inv{number} is paid.\n" for number in range(40)})
    behind = memory.context("inv39", budget=300)
    assert behind.notice.startswith("24 passages")
    assert behind.focus[0].ref == "note-39#top"
    assert len(compact_json(to_json(behind)).encode()) <= 4 * behind.tokens <= 1200
    assert update.turn_on(memory.scope) == 24
    assert memory.context("inv39").notice is None


def test_a_save_lands_while_the_model_runs_and_leaves_no_stale_vector(memory, monkeypatch):
    model, edits = load_model(), [{"benefits": "Dogs are welcome at work.\n"}]
    vector = model.vector

    def write_and_index():
        save(memory, edits.pop())
        memory.search("dogs")

    def interrupted(text):
        if edits:
            (writer := threading.Thread(target=write_and_index)).start()
            writer.join()
        return vector(text)

    monkeypatch.setattr(model, "vector", interrupted)
    update.turn_on(memory.scope)
    assert not memory.context(IN_OTHER_WORDS).matched
    assert focus(memory, "can I bring my puppy?") == ["benefits#top"]


def test_without_the_model_context_goes_by_words_and_says_so(memory, monkeypatch, tmp_path):
    update.turn_on(memory.scope)
    monkeypatch.setenv("INNERNET_EMBED_MODEL", str(folder := tmp_path / "elsewhere"))
    found = memory.context("price")
    assert found.focus[0].ref == "pricing#pricing"
    assert "Run `innernet-tui embed`" in found.notice
    assert not folder.exists()
    (folder / "onnx").mkdir(parents=True)
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        (folder / name).write_text("cut short")
    with pytest.raises(Unavailable, match="Cannot load the model"):
        update.turn_on(memory.scope)


async def test_a_server_matches_by_meaning_once_its_own_store_is_embedded(model_folder, tmp_path, monkeypatch):
    move_home(monkeypatch, tmp_path)  # the server's own
    shutil.copytree(model_folder, embedding.model_folder())
    with RunningServer(tmp_path / "memory.db", tmp_path) as server:
        async with over_http(server) as agent:
            await agent("save_context", slug="atlas", name="Atlas", dimensions=PAGES)
            assert command(tmp_path / "memory.db", "embed").returncode == 0
            await agent("save_context", dimensions={"pets": "Dogs are welcome at work.\n"})
            found = await agent("context", intent="can I bring my puppy?")
    assert (found["focus"][0]["ref"], found["notice"]) == ("pets#top", None)


def test_the_runtimes_telemetry_is_off_before_it_loads(backend, monkeypatch):
    backend.create_project("atlas", name="Atlas")
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    watch = (
        "import os, sys; from innernet_tui.cli import main; sys.addaudithook(lambda event, about: event == 'import' "
        "and about[0] in ('numpy', 'onnxruntime') and sys.exit(os.environ.get('ORT_DISABLE_TELEMETRY'))); main()"
    )
    assert command(backend.location, "embed", program=("-c", watch)).stderr == "1\n"


def test_without_the_extra_the_command_names_it_and_context_needs_none_of_it(backend):
    backend.create_project("atlas", name="Atlas")
    bare = ("-c", "import sys; sys.modules['numpy'] = None; from innernet_tui.cli import main; main()")
    refused = command(backend.location, "embed", program=bare)
    assert refused.returncode == 2
    assert "`embed` extra" in refused.stderr
    assert json.loads(command(backend.location, "context", "price", "--json", program=bare).stdout)["notice"] is None
