"""The verbs that a prompt can give the mock model.

    [reply: TEXT]            the final reply              [run: COMMAND]       first call the shell tool
    [wait: GATE]             hold the reply open          [tool: NAME JSON]    first call this tool
    [error: STATUS]          fail with an HTTP status     [tokens: IN OUT]     the usage of each request
"""

import json
from dataclasses import replace

from support.mock.messages import Reply, Shell, Tool, Usage
from support.scripted_agent.turn import VERB


def replies_for(prompt: str, default_text: str) -> list[Reply]:
    """One for each request of the turn."""
    calls = []
    last = Reply(default_text)
    for verb, argument in VERB.findall(prompt):
        match verb:
            case "reply":
                last = replace(last, text=argument.replace("\\n", "\n"))
            case "wait":
                last = replace(last, gate=argument)
            case "error":
                last = replace(last, status=int(argument))
            case "tokens":
                last = replace(last, usage=Usage(*map(int, argument.split())))
            case "run":
                calls.append(Reply(tool=Shell(argument)))
            case "tool":
                name, _, arguments = argument.partition(" ")
                calls.append(Reply(tool=Tool(name, json.loads(arguments or "{}"))))
    return [replace(call, usage=last.usage) for call in calls] + [last]
