"""What Claude Code must have before its first request."""


def test_a_report_tool_that_starts_slowly_is_there_for_the_first_turn(segue, agents):
    slow = agents.home / "bin/tee"  # the profile passes the tool's replies through it
    slow.write_text('#!/bin/sh\nsleep 1\nexec /usr/bin/tee "$@"\n')
    slow.chmod(0o755)
    flow = segue.start({"instruction": '[tool: report {"status": "done"}]', "report": True}, agent="claude")
    flow.wait_state("1", "done")
