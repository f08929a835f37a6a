"""The mock model's HTTP server, and its record of what it received."""

import contextlib
import itertools
import json
import re
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.mock.apis import BY_PATH_ENDING, HOLD, Api
from support.mock.messages import Json, Reply, Request
from support.mock.script import replies_for
from support.waiting import wait_for

# What each CLI's asides will take: a title, or a judgement of how hard the prompt is.
ASIDES = {"ChatCompletions": "Mock work", "GenerateContent": '{"complexity_reasoning": "", "complexity_score": 1}'}


class MockModel(ThreadingHTTPServer):
    """Serves on a free loopback port, in threads of its own, until it is closed."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []  # but for asides
        self.numbers = itertools.count(1)
        self._scripts: list[tuple[str, list[Reply]]] = []
        self._gates: dict[str, threading.Event] = {}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()

    def on(self, pattern: str, *replies: Reply) -> None:
        """Scripts the turn of any prompt that matches: a reply for each tool call, and then the last."""
        self._scripts.append((pattern, list(replies)))

    def gate(self, name: str) -> threading.Event:
        """Set it to let the replies that wait for `name` end."""
        return self._gates.setdefault(name, threading.Event())

    def turns(self) -> list[Request]:
        """The first request of each turn. A CLI's own retry of a request that failed is not a new turn."""
        firsts = [request for request in self.requests if request.step == 0]
        return [request for index, request in enumerate(firsts)
                if not any(earlier.status != 200 and earlier.texts("user") == request.texts("user")
                           for earlier in firsts[:index])]

    def prompts(self) -> list[str]:
        return [request.prompt for request in self.turns()]

    def wait_turn(self, text: str) -> Request:
        """The first request whose prompt has `text` in it."""
        return wait_for(lambda: [turn for turn in self.turns() if text in turn.prompt], f"a prompt with {text!r}")[0]

    def reply_to(self, request: Request) -> Reply:
        if request.aside:
            return Reply(ASIDES.get(request.api, '{"title": "Mock work"}'))
        scripts = (replies for pattern, replies in self._scripts if re.search(pattern, request.prompt))
        replies = next(scripts, None) or replies_for(request.prompt, f"Mock reply {len(self.requests) + 1}.")
        reply = replies[min(request.step, len(replies) - 1)]
        request.time, request.status = time.time(), reply.status
        self.requests.append(request)
        return reply

    def describe(self) -> str:
        return "\n".join(f"{each.api} step {each.step}: {each.prompt[:300]!r} {each.texts('tool')[-1:]!s:.300}"
                         for each in self.requests[-30:])


class Handler(BaseHTTPRequestHandler):
    server: MockModel

    def log_message(self, *_: object) -> None:
        pass

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        path = self.path.partition("?")[0]
        with contextlib.suppress(ConnectionError):  # an interrupted agent hangs up
            for ending, api in BY_PATH_ENDING.items():
                if path.endswith(ending):
                    return self.answer(api(path, json.loads(body), next(self.server.numbers)))
            self.send_failure(HTTPStatus.NOT_FOUND)

    def answer(self, api: Api) -> None:
        reply = self.server.reply_to(api.request())
        if reply.status != 200:
            return self.send_failure(reply.status)
        if not api.streams:
            return self.send_json(200, api.whole(reply))
        self.send_head(200, "text/event-stream")
        for event in api.stream(reply):
            if event is not HOLD:
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
            elif reply.gate:
                self.server.gate(reply.gate).wait()

    def send_failure(self, status: int) -> None:
        kind = "rate_limit_error" if status == HTTPStatus.TOO_MANY_REQUESTS else "api_error"
        error = {"type": kind, "code": status, "message": f"The mock model failed with {status}"}
        self.send_json(status, {"type": "error", "error": error})

    def send_json(self, status: int, body: Json) -> None:
        self.send_head(status, "application/json")
        self.wfile.write(json.dumps(body).encode())

    def send_head(self, status: int, content_type: str) -> None:
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.end_headers()
