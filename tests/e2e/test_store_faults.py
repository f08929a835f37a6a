"""A full disk and a damaged store: a clear message, no unrecorded delivery, nothing overwritten."""

import contextlib
import re
import sqlite3

import pytest

from support.faults import Faults
from support.waiting import wait_for


def test_nothing_is_delivered_while_the_disk_is_full_and_the_flow_goes_on_after(segue, scripted, gate):
    faults = Faults(segue)
    flow = segue.start({"run": str(gate)}, {"instruction": "Go."}, agent="scripted-status")
    gate.wait_reached()
    faults.fill_disk()
    gate.open()
    wait_for(lambda: "full" in segue.server_log(), "the server to notice")
    status = segue.run("status", flow, expect=None)
    assert "full" in status.stdout + status.stderr
    refused = segue.run("run", segue.flow_file({"run": "touch ran"}), "--detach", expect=None)
    assert refused.returncode != 0 and "full" in refused.stderr
    assert scripted.events("paste") == []
    faults.free_disk()
    flow.wait_state("2", "done")
    assert scripted.prompts() == ["Go."] and not (segue.project / "ran").exists()


def overwrite(database):
    database.write_bytes(b"not a database" * 1000)


def truncate(database):
    database.write_bytes(database.read_bytes()[:5000])


def pragma(database, text):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.execute(f"pragma {text}")


def date_ahead(database):
    pragma(database, "user_version = 999")


@pytest.mark.parametrize("damage, says", [(overwrite, "damaged"), (truncate, "damaged"), (date_ahead, "newer")])
def test_a_store_that_cannot_be_read_is_refused_and_left_as_it_is(segue, damage, says):
    flow = segue.start({"run": "echo kept"})
    flow.wait()
    segue.stop_server()
    database = segue.state / "segue.db"
    pragma(database, "wal_checkpoint(truncate)")  # so that this one file is the whole store
    sound = database.read_bytes()
    damage(database)
    damaged = database.read_bytes()
    for command in (["status"], ["run", segue.flow_file({"run": "touch ran"})]):
        result = segue.run(*command, expect=None)
        assert result.returncode != 0 and re.search(says, result.stderr) and "segue.db" in result.stderr
    assert database.read_bytes() == damaged and not (segue.project / "ran").exists()
    database.write_bytes(sound)
    assert flow.wait()[0]["output"].strip() == "kept"
