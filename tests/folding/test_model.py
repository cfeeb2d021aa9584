"""Folding with a model, against an endpoint of our own on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from innernet_tui.engine.engine import Engine
from innernet_tui.engine.folding.run import wait_for_folds
from innernet_tui.engine.scope import now
from innernet_tui.errors import InvalidInput, Unavailable
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit

PRICING = "# Pricing\n\nWe charge per seat. The trial lasts 14 days.\n"
BY_USE = {"capture": 1, "page": "pricing", "topic": "billing", "old": "We charge per seat.", "new": "We charge by use."}


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server
        model.requests.append(
            (self.path, self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        )
        model.meanwhile()
        content = model.content or json.dumps({"edits": model.edits})
        body = model.body or json.dumps({"choices": [{"message": {"content": content}}]}).encode()
        self.send_response(429 if len(model.requests) <= model.busy_for else model.status)
        self.send_header("Retry-After", "0")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def model(monkeypatch, memory):
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        vars(server).update(requests=[], edits=[BY_USE], content="", body=b"", status=200, meanwhile=lambda: None)
        server.busy_for = 0
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        monkeypatch.setenv("INNERNET_FOLD_URL", f"http://127.0.0.1:{server.server_port}/v1/")
        memory.pages.save([Edit("pricing", PRICING)])
        memory.captures.add([NewCapture("Charge by use, not per seat")], fold=False)
        yield server
        wait_for_folds()
        server.shutdown()
        thread.join()


def test_its_edits_wait_on_a_branch_with_their_ledger_line(memory, model, monkeypatch):
    monkeypatch.setenv("INNERNET_FOLD_MODEL", "small")
    monkeypatch.setenv("INNERNET_FOLD_KEY", "k3y")
    model.content = f"<think>{{}}</think>```json\n{json.dumps({'edits': [BY_USE]})}\n```"
    folded = memory.captures.fold()
    assert (folded.review, folded.pages) == ("model-fold", ("findings", "recent-changes"))
    assert memory.pages.read("pricing").content == PRICING
    proposed = memory.pages.read("pricing", branch="model-fold").content
    assert proposed.startswith(PRICING.replace("per seat", "by use"))
    assert proposed.endswith("— billing: was We charge per seat. → now We charge by use.\n")
    assert memory.captures.get(1).outcome[-1] == "proposed an edit of pricing on model-fold"
    ((path, headers, request),) = model.requests
    assert (path, headers["Authorization"], request["model"]) == ("/v1/chat/completions", "Bearer k3y", "small")
    assert memory.verify().ok


def test_later_edits_gather_on_the_same_branch_and_start_from_trunks_present(memory, model):
    memory.pages.save([Edit("roadmap", "The roadmap ends in May.\n")])
    memory.captures.fold()
    memory.pages.save([Edit("roadmap", "The roadmap ends in June.\n")])
    model.edits = [
        {"capture": 2, "page": "roadmap", "old": "June", "new": "July"},
        {"capture": 2, "page": "pricing", "old": "", "new": "Refunds are free."},
    ]
    memory.captures.add([NewCapture("The roadmap slips to July, and pricing gains refunds")])
    wait_for_folds()
    assert "We charge by use" in model.requests[-1][2]["messages"][1]["content"]
    assert memory.branches.merge("model-fold").merged
    assert "14 days.\n\nRefunds are free.\n\n## history" in memory.pages.read("pricing").content
    assert memory.pages.read("roadmap").content.startswith("The roadmap ends in July.")
    model.edits = [{"capture": 3, "page": "roadmap", "old": "July", "new": "August"}]
    memory.captures.add([NewCapture("The roadmap slips again")], fold=False)
    assert memory.captures.fold().review.startswith("model-fold-")


def test_a_setting_merges_clean_edits(memory, model, monkeypatch):
    monkeypatch.setenv("INNERNET_FOLD_MERGE", "yes")
    assert memory.captures.fold().review is None
    assert "We charge by use. The trial" in memory.pages.read("pricing").content
    assert memory.branches.list().total == 0


def test_that_setting_leaves_a_conflict_to_a_person(memory, model, monkeypatch):
    memory.captures.fold()
    memory.pages.save([Edit("pricing", PRICING.replace("per seat", "a flat fee"))])
    monkeypatch.setenv("INNERNET_FOLD_MERGE", "yes")
    model.edits = [{"capture": 2, "page": "pricing", "old": "14 days", "new": "30 days"}]
    memory.captures.add([NewCapture("A longer trial")], fold=False)
    assert memory.captures.fold().review == "model-fold"
    assert memory.pages.read("pricing").content == PRICING.replace("per seat", "a flat fee")


@pytest.mark.parametrize(
    ("old", "new", "merged"), [("14", "30", "by use. The trial lasts 30"), ("per seat", "yearly", "yearly")]
)
def test_a_write_made_while_it_runs_is_kept(memory, model, monkeypatch, old, new, merged):
    monkeypatch.setenv("INNERNET_FOLD_MERGE", "yes")
    model.meanwhile = lambda: memory.pages.save([Edit("pricing", PRICING.replace(old, new))])
    memory.captures.fold()
    assert f"We charge {merged}" in memory.pages.read("pricing").content


def test_one_fold_runs_at_a_time_and_takes_what_arrives_meanwhile(memory, model):
    others = []

    def arrive():
        model.meanwhile = lambda: None
        memory.captures.add([NewCapture("Charge monthly")], fold=False)
        others.extend([memory.captures.fold(), memory.captures.fold(model=False)])

    model.meanwhile = arrive
    assert memory.captures.fold().captures == 2
    assert [other.busy for other in others] == [True, False]
    assert "read by a model" in memory.captures.get(2).outcome
    assert not memory.captures.fold().busy


def test_a_turn_that_has_run_out_is_taken_over_and_nothing_is_folded_twice(backend, memory, model):
    later = Engine(backend.database, backend.actor, lambda: now() + 60_000).memory("atlas")

    def take_over():
        model.meanwhile = lambda: None
        later.captures.fold()

    model.meanwhile = take_over
    memory.captures.fold()
    assert memory.pages.read("pricing", branch="model-fold").content.count("now We charge by use") == 1
    assert memory.captures.get(1).outcome[-1] == "proposed an edit of pricing on model-fold"


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (
            {"status": 400, "body": b'{"error": {"message": "No model `tiny` for k3y"}}'},
            r"No model `tiny` for \[masked",
        ),
        ({"status": 302}, "302"),
        ({"busy_for": 3}, "429"),
        ({"body": b"<html>"}, "not a chat completion: <html>"),
        ({"body": b'{"choices": []}'}, "not a chat completion"),
        ({"body": b'{"choices": [{"finish_reason": "length", "message": {"content": "{"}}]}'}, "cut off"),
        ({"content": "Sure! I changed it."}, "It said: Sure!"),
        ({"content": '{"edits": [{"page": 1}]}'}, "not the JSON"),
    ],
)
def test_a_model_that_fails_says_why_stops_no_rule_and_is_asked_again(memory, model, monkeypatch, page, fault, said):
    monkeypatch.setenv("INNERNET_FOLD_KEY", "k3y")
    vars(model).update(fault)
    with pytest.raises(Unavailable, match=said) as raised:
        memory.captures.fold()
    listed = memory.captures.list()
    assert (listed.pending, listed.failure) == (0, str(raised.value))
    assert "Charge by use" in page("recent-changes")
    vars(model).update(status=200, body=b"", content="")
    assert memory.captures.fold().review == "model-fold"
    assert memory.captures.list().failure is None


def test_a_batch_that_failed_is_not_sent_again_with_the_next_capture(memory, model):
    model.status = 400
    with pytest.raises(Unavailable):
        memory.captures.fold()
    memory.captures.add([NewCapture("Charge monthly")])
    wait_for_folds()
    asked = json.loads(model.requests[-1][2]["messages"][1]["content"])
    assert [capture["capture"] for capture in asked["captures"]] == [2]


def test_the_request_suits_every_endpoint_and_a_busy_one_is_asked_again(memory, model, monkeypatch):
    monkeypatch.setenv("INNERNET_FOLD_URL", f"http://127.0.0.1:{model.server_port}/deployments/a?api-version=1")
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:9")
    memory.pages.save([Edit(f"use{n}", "We charge by use for a seat. 按量计费\n" * 400) for n in range(5)])
    memory.captures.add([NewCapture(f"Charge {n}\n\n" + "by use " * 400) for n in range(11)], fold=False)
    model.busy_for = 1
    memory.captures.fold()
    _, (path, _, request) = model.requests
    assert path == "/deployments/a/chat/completions?api-version=1"
    assert set(request) == {"model", "messages", "response_format"}
    assert request["response_format"]["json_schema"]["strict"]
    assert "maxItems" not in json.dumps(request)
    assert len("".join(message["content"] for message in request["messages"]).encode()) < 10_000


@pytest.mark.parametrize(
    "change",
    [
        {"page": "../other"},
        {"capture": 7},
        {"old": "Words that it made up."},
        {"old": "e"},
        {"new": ""},
        {"new": "x\n\n## history\n- 2020-01-01 — lie"},
        {"new": "\x1b[2J"},
        {"new": "word " * 200},
    ],
)
def test_an_unusable_edit_is_dropped_and_noted(memory, model, change):
    model.edits = [BY_USE | change]
    assert memory.captures.fold().review is None
    assert memory.captures.get(1).outcome[-1].startswith("dropped an edit")
    assert memory.branches.list().total == 0


def test_an_old_commit_rewrites_nothing_that_was_written_since(memory, model):
    memory.captures.add([NewCapture("Charge by use", happened_at="2020-01-01")], fold=False)
    model.edits = [BY_USE | {"capture": 2}]
    assert memory.captures.fold().review is None
    assert "newer" in memory.captures.get(2).outcome[-1]


def test_unmerged_work_is_not_sent_and_nor_is_anything_without_a_url(memory, model, monkeypatch):
    memory.captures.fold(model=False)
    memory.captures.add([NewCapture("Charge per call", sha="a" * 40, branch="idea", unmerged=True)], fold=False)
    memory.captures.fold()
    monkeypatch.delenv("INNERNET_FOLD_URL")
    memory.captures.add([NewCapture("Charge per month")])
    assert (model.requests, memory.captures.list().pending) == ([], 0)


@pytest.mark.parametrize(("name", "value"), [("URL", "localhost"), ("MERGE", "maybe"), ("TIMEOUT", "-1"), ("KEY", "é")])
def test_a_bad_setting_is_named_and_fails_no_capture(memory, model, monkeypatch, name, value):
    monkeypatch.setenv(f"INNERNET_FOLD_{name}", value)
    assert memory.captures.add([NewCapture("A note")]).added == 1
    wait_for_folds()
    with pytest.raises(InvalidInput, match=f"(?i){name}"):
        memory.captures.fold()
    assert memory.captures.list().pending == 0
