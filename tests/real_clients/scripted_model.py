"""A model on loopback that makes a fixed list of tool calls, over Anthropic's Messages and OpenAI's Responses.

It is also the clients' proxy, and refuses all that it is asked to pass on. So they reach no other host.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SHELL = "shell"  # stands for the client's own tool that runs a command


class ScriptedModel(ThreadingHTTPServer):
    """`calls` are (tool, arguments). `opening` is the first request that offered tools, and `results` their answers."""

    def __init__(self, calls):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.calls, self.opening, self.results, self.refused = calls, "", [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def next_call(self, request, results):
        if not request.get("tools"):  # the client wants a title or the like
            return None
        self.opening = self.opening or json.dumps(request, ensure_ascii=False)
        self.results = list(map(_text, results))
        return self.calls[len(results)] if len(results) < len(self.calls) else None


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        speak = {"/v1/messages": _messages, "/v1/responses": _responses}.get(self.path.partition("?")[0])
        if speak is None:
            self.refuse()
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in speak(self.server, json.loads(body)):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def refuse(self):
        self.server.refused.append(f"{self.command} {self.path}")
        self.send_error(404)

    do_GET = do_HEAD = do_CONNECT = refuse

    def log_message(self, *_):
        pass


def _text(result):
    return result if isinstance(result, str) else "".join(part.get("text", "") for part in result)


def _messages(model, request):
    parts = [part for turn in request["messages"] if isinstance(turn["content"], list) for part in turn["content"]]
    results = [part["content"] for part in parts if part["type"] == "tool_result"]
    call = model.next_call(request, results)
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{len(results)}", "name": f"mcp__innernet__{call[0]}", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{len(results)}", "type": "message", "role": "assistant", "model": request["model"]}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def _responses(model, request):
    results = [item["output"] for item in request["input"] if item.get("type") == "function_call_output"]
    call = model.next_call(request, results)
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if call:
        name = {"name": "exec_command"} if call[0] == SHELL else {"name": call[0], "namespace": "mcp__innernet"}
        item = {"type": "function_call", "call_id": f"call_{len(results)}", "arguments": json.dumps(call[1]), **name}
    yield {"type": "response.created", "response": {"id": f"response_{len(results)}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"response_{len(results)}"}}
