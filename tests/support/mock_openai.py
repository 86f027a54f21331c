"""A stand-in for an OpenAI-compatible server, on loopback. Its tokens are words.

with MockOpenAI(lambda prompt: prompt.upper(), faults=[429]) as server:
    Model("any", base_url=server.url)
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

DEFAULT_MAX_TOKENS = 16


class Received(NamedTuple):
    path: str
    authorization: str | None
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"] if "messages" in self.body else self.body["prompt"]


class Reply(NamedTuple):
    """Exactly what to send in place of a completion."""

    status: int
    body: object = "Something went wrong."
    headers: dict | None = None


NO_CHOICES = Reply(200, {"choices": []})
HANG_UP = Reply(0)


class MockOpenAI:
    """`answer` maps a prompt to a text, or to a fault: a status code or a `Reply`.

    The first requests get `faults` instead, in order; None among them is no fault. With a `key`,
    requests without it are refused. `requests` records everything that arrives.
    """

    def __init__(self, answer=lambda prompt: prompt, faults=(), key=None):
        self.answer = answer
        self.faults = list(faults)
        self.key = key
        self.requests = []
        self._lock = threading.Lock()

    @property
    def prompts(self):
        return [request.prompt for request in self.requests]

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.reply_to = self._reply_to
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            fault = self.faults.pop(0) if self.faults else None
        if self.key and request.authorization != f"Bearer {self.key}":
            return Reply(401, f"Incorrect API key provided: {request.authorization}")
        answer = fault or self.answer(request.prompt)
        if isinstance(answer, str):
            return Reply(200, _completion(request, answer))
        return Reply(answer) if isinstance(answer, int) else answer


def _completion(request, text):
    for stop in request.body.get("stop", []):
        text = text.partition(stop)[0]
    is_chat = "/chat/completions" in request.path
    newer_limit = request.body.get("max_completion_tokens") if is_chat else None
    limit = request.body.get("max_tokens") or newer_limit or DEFAULT_MAX_TOKENS
    words = re.findall(r"\s*\S+", text)
    if is_cut := len(words) > limit:
        text = "".join(words[:limit])
    content = {"message": {"role": "assistant", "content": text}} if is_chat else {"text": text}
    return {
        "choices": [{"index": 0, "finish_reason": "length" if is_cut else "stop", **content}],
        "usage": {"prompt_tokens": len(request.prompt.split()), "completion_tokens": len(words[:limit])},
    }


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.reply_to(Received(self.path, self.headers["Authorization"], body))
        if reply is HANG_UP:
            return
        content = {"error": {"message": reply.body}} if isinstance(reply.body, str) else reply.body
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(data), "Retry-After-Ms": 1}
        self.send_response(reply.status)
        for name, value in (headers | (reply.headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
