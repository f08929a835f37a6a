"""These tests drive the real agent CLIs, so `pytest tests/agents` starts itself again in the offline sandbox."""

import pytest

from support.offline import RealAgents, enter_sandbox, in_sandbox


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    if not in_sandbox():
        config.pluginmanager.getplugin("capturemanager").stop_global_capturing()
        enter_sandbox()


@pytest.fixture
def agents(segue):
    """Makes claude, codex, gemini and opencode work in the instance. `agents.model` is their mock model."""
    if not in_sandbox():
        pytest.skip("the real agents run only with `pytest tests/agents`")
    with RealAgents(segue.env, segue.project) as real:
        yield real
