"""The four APIs: how each words a request, names its shell tool, and streams a reply."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Literal

from support.mock.messages import Entry, Json, Reply, Request, Shell, Tool

HOLD: Json = {}  # the point in a stream at which a reply waits for its gate
ROLES: dict[str, Literal["system", "user", "model", "tool"]] = {
    "system": "system", "developer": "system", "user": "user", "assistant": "model", "model": "model", "tool": "tool"}


def entries(role: str, content: Any) -> Iterator[Entry]:
    """A message's content is a string or a list of parts in every API."""
    for part in [{"text": content}] if isinstance(content, str) else content or []:
        if part.get("type") == "tool_result" or "functionResponse" in part:
            yield Entry("tool", json.dumps(part))
        elif "text" in part:
            yield Entry(ROLES[role], part["text"])


class Api(ABC):
    """One exchange."""

    def __init__(self, path: str, body: Json, number: int) -> None:
        self.path = path
        self.body = body
        self.number = number
        self.model = body.get("model", "")
        self.streams = bool(body.get("stream"))

    def request(self) -> Request:
        tools = self.tools()
        aside = not tools or "format" in self.body.get("text", {})
        return Request(type(self).__name__, self.model, list(self.conversation()), tools, aside)

    def resolve(self, call: Tool | Shell) -> Tool:
        if isinstance(call, Shell):
            return self.shell(call.command)
        offered = (name for name in self.tools() if name.endswith(call.name))
        return Tool(min(offered, key=len, default=call.name), call.arguments)

    def whole(self, reply: Reply) -> Json:
        """The answer to a request that does not stream."""
        return list(self.stream(reply))[-1]

    @abstractmethod
    def conversation(self) -> Iterator[Entry]: ...

    @abstractmethod
    def tools(self) -> list[str]: ...

    @abstractmethod
    def shell(self, command: str) -> Tool: ...

    @abstractmethod
    def stream(self, reply: Reply) -> Iterator[Json]: ...


class Messages(Api):
    """Claude Code's."""

    def conversation(self) -> Iterator[Entry]:
        yield from entries("system", self.body.get("system"))
        for message in self.body["messages"]:
            yield from entries(message["role"], message["content"])

    def tools(self) -> list[str]:
        return [tool["name"] for tool in self.body.get("tools", [])]

    def shell(self, command: str) -> Tool:
        return Tool("Bash", {"command": command})

    def whole(self, reply: Reply) -> Json:
        usage = {"input_tokens": reply.usage.input, "output_tokens": reply.usage.output,
                 "cache_read_input_tokens": reply.usage.cached, "cache_creation_input_tokens": 0}
        return {"type": "message", "id": f"msg_{self.number}", "role": "assistant", "model": self.model,
                "content": [{"type": "text", "text": reply.text}], "stop_reason": "end_turn", "usage": usage}

    def stream(self, reply: Reply) -> Iterator[Json]:
        yield {"type": "message_start", "message": self.whole(reply) | {"content": [], "stop_reason": None}}
        blocks: list[tuple[Json, Json]] = []
        if reply.text:
            blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}))
        if reply.tool:
            call = self.resolve(reply.tool)
            blocks.append(({"type": "tool_use", "id": f"toolu_{self.number}", "name": call.name, "input": {}},
                           {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}))
        for index, (block, delta) in enumerate(blocks):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield HOLD
            yield {"type": "content_block_stop", "index": index}
        yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if reply.tool else "end_turn"},
               "usage": {"output_tokens": reply.usage.output}}
        yield {"type": "message_stop"}


class Responses(Api):
    """Codex's. A tool in a namespace is named NAMESPACE.TOOL here."""

    def conversation(self) -> Iterator[Entry]:
        yield from entries("system", self.body.get("instructions"))
        for item in self.body["input"]:
            if item.get("type", "").endswith("_output"):
                yield Entry("tool", json.dumps(item.get("output")))
            elif "role" in item:
                yield from entries(item["role"], item.get("content"))

    def tools(self) -> list[str]:
        offered = [tool for holder in (self.body, *self.body["input"]) for tool in holder.get("tools") or []]
        return [name for tool in offered
                for name in [f"{tool['name']}.{inner['name']}" for inner in tool.get("tools", [])]
                or [tool.get("name", tool["type"])]]

    def shell(self, command: str) -> Tool:
        # Asking to leave its sandbox is what makes Codex ask the person.
        return Tool("exec_command", {"cmd": command, "sandbox_permissions": "require_escalated",
                                     "justification": "May I run it?"})

    def resolve(self, call: Tool | Shell) -> Tool:
        tool = super().resolve(call)
        if tool.name in self.tools():
            return tool
        # Newer models get most tools only as functions that their JavaScript can call.
        find = f"Object.keys(tools).find(name => name.endsWith({json.dumps(tool.name)}))"
        return super().resolve(Tool("exec", f"text(await tools[{find}]({json.dumps(tool.arguments)}))"))

    def call_item(self, call: Tool) -> Json:
        namespace, _, name = call.name.rpartition(".")
        item = {"id": f"fc_{self.number}", "call_id": f"call_{self.number}", "name": name,
                "namespace": namespace or None}
        if isinstance(call.arguments, str):
            return item | {"type": "custom_tool_call", "input": call.arguments}
        return item | {"type": "function_call", "arguments": json.dumps(call.arguments)}

    def stream(self, reply: Reply) -> Iterator[Json]:
        response = {"id": f"resp_{self.number}"}
        yield {"type": "response.created", "response": response}
        if reply.text:
            item: Json = {"type": "message", "id": f"msg_{self.number}", "role": "assistant", "content": []}
            yield {"type": "response.output_item.added", "output_index": 0, "item": item}
            yield {"type": "response.output_text.delta", "item_id": item["id"], "output_index": 0,
                   "content_index": 0, "delta": reply.text}
            yield HOLD
            yield {"type": "response.output_item.done", "output_index": 0,
                   "item": item | {"content": [{"type": "output_text", "text": reply.text}]}}
        if reply.tool:
            yield {"type": "response.output_item.done", "output_index": int(bool(reply.text)),
                   "item": self.call_item(self.resolve(reply.tool))}
        read = reply.usage.input + reply.usage.cached
        usage = {"input_tokens": read, "input_tokens_details": {"cached_tokens": reply.usage.cached},
                 "output_tokens": reply.usage.output, "output_tokens_details": {"reasoning_tokens": 0},
                 "total_tokens": read + reply.usage.output}
        yield {"type": "response.completed", "response": {**response, "usage": usage}}


class ChatCompletions(Api):
    """OpenCode's."""

    def conversation(self) -> Iterator[Entry]:
        for message in self.body["messages"]:
            yield from entries(message["role"], message.get("content"))

    def tools(self) -> list[str]:
        return [tool["function"]["name"] for tool in self.body.get("tools", [])]

    def shell(self, command: str) -> Tool:
        return Tool("bash", {"command": command, "description": "Run a command"})

    def chunk(self, delta: Json, finish: str | None = None) -> Json:
        return {"id": f"chat_{self.number}", "object": "chat.completion.chunk", "created": 0, "model": self.model,
                "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    def stream(self, reply: Reply) -> Iterator[Json]:
        yield self.chunk({"role": "assistant", "content": reply.text})
        yield HOLD
        if reply.tool:
            call = self.resolve(reply.tool)
            yield self.chunk({"tool_calls": [{"index": 0, "id": f"call_{self.number}", "type": "function", "function": {
                "name": call.name, "arguments": json.dumps(call.arguments)}}]})
        read = reply.usage.input + reply.usage.cached
        usage = {"prompt_tokens": read, "prompt_tokens_details": {"cached_tokens": reply.usage.cached},
                 "completion_tokens": reply.usage.output, "total_tokens": read + reply.usage.output}
        yield self.chunk({}, "tool_calls" if reply.tool else "stop") | {"usage": usage}


class GenerateContent(Api):
    """Gemini CLI's."""

    def __init__(self, path: str, body: Json, number: int) -> None:
        super().__init__(path, body, number)
        self.model, _, method = path.rpartition("/")[2].partition(":")
        self.streams = method.startswith("stream")

    def conversation(self) -> Iterator[Entry]:
        yield from entries("system", self.body.get("systemInstruction", {}).get("parts"))
        for message in self.body["contents"]:
            yield from entries(message["role"], message.get("parts"))

    def tools(self) -> list[str]:
        return [tool["name"] for group in self.body.get("tools", []) for tool in group.get("functionDeclarations", [])]

    def shell(self, command: str) -> Tool:
        return Tool("run_shell_command", {"command": command, "description": "Run a command"})

    def stream(self, reply: Reply) -> Iterator[Json]:
        parts: list[Json] = [{"text": reply.text}] if reply.text else []
        if reply.tool:
            call = self.resolve(reply.tool)
            parts.append({"functionCall": {"name": call.name, "args": call.arguments}})
        read = reply.usage.input + reply.usage.cached
        yield HOLD
        yield {"candidates": [{"index": 0, "content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
               "modelVersion": self.model,
               "usageMetadata": {"promptTokenCount": read, "cachedContentTokenCount": reply.usage.cached,
                                 "candidatesTokenCount": reply.usage.output,
                                 "totalTokenCount": read + reply.usage.output}}


BY_PATH_ENDING: dict[str, type[Api]] = {
    "/messages": Messages, "/responses": Responses, "/chat/completions": ChatCompletions,
    ":generateContent": GenerateContent, ":streamGenerateContent": GenerateContent}
