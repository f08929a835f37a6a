"""Past a stated limit Segue refuses, and a client that misbehaves harms nobody else."""

import contextlib
import random
import socket
import struct

import pytest

from support.waiting import DEADLINE


@pytest.mark.parametrize("limit, stages", [
    ("10000 stages", [{"run": "true"}] * 10_001), ("256 KiB", [{"run": "#" * ((256 << 10) + 1)}])])
def test_a_flow_past_a_limit_is_refused(segue, limit, stages):
    stderr = segue.run("run", segue.flow_file(*stages), expect=2).stderr
    assert limit in stderr and len(stderr) < 2000


def test_a_file_with_no_end_is_refused(segue):
    segue.run("lint", "/dev/zero", expect=2)


def test_of_a_huge_output_the_end_is_kept(segue):
    [stage] = segue.start({"run": "printf '%0999d\\n' {1..3000}; echo the end"}).wait()
    assert stage["output"].rstrip().endswith("the end") and 500_000 < len(stage["output"]) <= (1 << 20) + 200


def test_an_instruction_that_its_quotes_make_too_long_is_not_delivered(segue, scripted):
    flow = segue.start({"id": "big", "run": "printf '%0999d\\n' {1..1000}"},
                       {"instruction": "{{stages.big.output}}" * 20}, agent="scripted-status")
    assert "limit" in flow.wait(expect=1)[1]["reason"] and scripted.events("paste") == []


def test_a_pattern_that_backtracks_without_end_stops_only_its_own_stage(segue):
    flow = segue.start({"run": "printf 'a%.0s' {1..100}; echo '!'", "until": "^(a|aa)+$"},
                       {"run": "true", "after": []})
    segue.run("wait", flow, expect=None)
    assert flow.states()[0] in ("failed", "needs_you") and flow.states()[1] == "done"


def connect(segue):
    client = socket.socket(socket.AF_UNIX)
    client.settimeout(DEADLINE)
    client.connect(str(segue.state / "socket"))
    return client


def frame(payload, kind=0, version=1, length=None):
    return struct.pack("=IHHI", len(payload) if length is None else length, version, kind, 1) + payload


def test_rubbish_on_the_socket_harms_nobody(segue, gate):
    flow = segue.start({"run": str(gate)})
    server = segue.server_pid()
    noise = random.Random(1).randbytes
    rubbish = [b"", b"GET / HTTP/1.1\r\n\r\n", noise(100_000), frame(b"", length=0xFFFFFFFF), frame(b"x", version=999),
               frame(b"cut short", length=100),
               *(frame(noise(size), kind) for kind in range(7) for size in (0, 3, 200))]
    for message in rubbish:
        with connect(segue) as client, contextlib.suppress(ConnectionError):
            client.sendall(message)
            client.shutdown(socket.SHUT_WR)
            while client.recv(65536):
                pass
    gate.open()
    flow.wait()
    assert segue.server_pid() == server


def test_clients_that_stop_reading_or_never_speak_harm_nobody(segue):
    big = segue.start({"run": "printf '%0999d\\n' {1..1000}"})
    big.wait()
    server = segue.server_pid()
    stuck = [segue.spawn("events")] + [segue.spawn("status", big, "--json") for _ in range(3)]
    with contextlib.ExitStack() as silent:
        for _ in range(100):
            silent.enter_context(connect(segue))
        segue.start(*[{"run": "true"}] * 50).wait()
    assert segue.server_pid() == server and all(client.poll() is None for client in stuck)
