"""A request and a reply, in terms that belong to no one API."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]


class Entry(NamedTuple):
    """A piece of the conversation."""
    source: Literal["system", "user", "model", "tool"]
    text: str


# Text that a CLI adds to the user's side of the conversation.
CONTEXT = ("<system-reminder>", "<session_context>", "<environment_context>", "[Request interrupted")


@dataclass
class Request:
    api: str
    model: str
    entries: list[Entry]
    tools: list[str]
    aside: bool  # the CLI's own business, such as a title for the conversation
    time: float = 0.0
    status: int = 200  # of the answer

    def texts(self, source: str) -> list[str]:
        return [entry.text for entry in self.entries if entry.source == source and not entry.text.startswith(CONTEXT)]

    @property
    def prompt(self) -> str:
        """The newest thing that the user said."""
        return "".join(self.texts("user")[-1:])

    @property
    def step(self) -> int:
        """How many tools have answered since the prompt."""
        newest_first = self.entries[::-1]
        since = newest_first[:newest_first.index(Entry("user", self.prompt))] if self.prompt else []
        return sum(entry.source == "tool" for entry in since)


@dataclass(frozen=True)
class Usage:
    input: int = 1000  # not counting those that were cached
    output: int = 50
    cached: int = 0


@dataclass(frozen=True)
class Shell:
    """A call of whichever tool runs commands."""
    command: str


@dataclass(frozen=True)
class Tool:
    """A call of the offered tool whose name ends in `name`, since each CLI puts its own prefix on MCP tools."""
    name: str
    arguments: Json | str


@dataclass(frozen=True)
class Reply:
    text: str = ""
    tool: Tool | Shell | None = None
    status: int = 200  # any other is an API error
    gate: str = ""  # the reply starts, but does not end until this gate is opened
    usage: Usage = Usage()
