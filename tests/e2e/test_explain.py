"""`explain` and `doctor`."""

import re


def test_explain_gives_the_state_its_signal_and_what_is_awaited(segue, scripted, agent, signals):
    flow = segue.start({"instruction": "[wait: on] [permission]"}, {"run": "true"}, agent=agent)
    flow.terminal().wait_state("working")
    for subject in ([flow, "1"], [flow.terminal()]):
        text = segue.out("explain", *subject)
        assert "working" in text and re.search({"screen": "screen", "status": "7501", "hooks": "hook"}[signals], text)
    assert "waits for 1" in segue.out("explain", flow, "2")
    scripted.open_gate("on")
    flow.wait_state("1", "needs_you", "Allow this command")
    assert "Allow this command?" in segue.out("explain", flow, "1")


def test_doctor_names_the_agents_that_are_and_are_not_installed(segue):
    program = segue.root / "my-agent"
    program.write_text("#!/bin/sh\necho my-agent 4.5.6\n")
    program.chmod(0o755)
    segue.add_profile("mine", f'command = ["{program}"]\nversion = ["{program}", "--version"]\n')
    segue.add_profile("absent", 'command = ["no-such-agent-program"]\n')
    text = segue.out("doctor", expect=None)
    assert re.search(r"mine.*4\.5\.6", text) and re.search("absent.*not (installed|found)", text)
