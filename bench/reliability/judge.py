"""Holds what Segue says of a flow against what the scripted agent logged."""

from collections import Counter, defaultdict

from reliability.outcome import Outcome
from reliability.person import DRAFT, Person
from support.instance import Flow, Json
from support.scripted import ScriptedAgents


def see_through_and_judge(flow: Flow, agents: ScriptedAgents, outcome: Outcome) -> None:
    """Each agent's stage must have `[task: ITS_ID]` in its instruction."""
    person = Person(flow, agents)
    finished = person.see_through()
    outcome.check(finished, "lost silently", finished or f"{flow} is stuck\n{stuck_stage(flow)}\n{agents.describe()}")
    outcome.counts.update({f"the person {deed}": times for deed, times in person.asked.items()})
    outcome.counts["stages that asked for a person"] += len(person.asking_stages)

    by_task = defaultdict(list)
    for event in agents.events("prompt", "end"):
        by_task[event["task"]].append(event)
    for stage in flow.status()["stages"]:
        if stage["agent"] != "shell" and stage["state"] == "done":
            judge_stage(stage, by_task[stage["id"]], outcome)
    strays = agents.events("stray")
    outcome.check(not strays, "dialogs answered", strays)


def judge_stage(stage: Json, events: list[Json], outcome: Outcome) -> None:
    prompts = [event["text"] for event in events if event["event"] == "prompt"]
    ends = [event for event in events if event["event"] == "end"]
    arrivals = sum(text.count(f"[task: {stage['id']}]") for text in prompts)
    asked_for = 1 + Counter(end["outcome"] for end in ends)["crash"]
    particulars = f"{stage!s:.2000}\n" + "\n".join(f"{event!s:.400}" for event in events)
    outcome.counts["hand-offs"] += 1
    outcome.check(arrivals <= asked_for, "doubled", particulars)
    outcome.check(arrivals and not any(DRAFT in text for text in prompts), "lost silently", particulars)
    # Done must follow the agent's last word on the task, which must be a good end, and must have that reply.
    last = events[-1] if events else {}
    outcome.check(last.get("outcome") == "done" and int(last["time"] * 1000) <= stage["ended"] and
                  squeezed(last["reply"]) in squeezed(stage["output"]), "false done", particulars)


def squeezed(text: str) -> str:
    return "".join(text.split())


def stuck_stage(flow: Flow) -> str:
    stage = next(stage for stage in flow.status()["stages"] if stage["state"] != "done")
    return f"{stage}\n{flow.segue.out('explain', flow, stage['id'])}\n{flow.terminal(stage['id']).screen()}"
