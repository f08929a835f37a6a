"""One frame of the Flow view with 1,000 stages, from bench/flow_view.cpp."""

import json
import subprocess

from speed import build
from speed.multiplexers import Contender
from speed.table import SEGUE, AtMost, Row

FRAME_MS = 16


def measure(_: list[Contender]) -> list[Row]:
    build.build("flow_view_bench")
    output = subprocess.check_output(
        [build.FOLDER / "flow_view_bench", "--benchmark_filter=/1000$", "--benchmark_format=json"])
    times = {each["name"]: each["cpu_time"] for each in json.loads(output)["benchmarks"]}
    return [Row(f"Flow view of 1,000 stages, {title} (ms)", {SEGUE: times[f"{name}/1000"]}, AtMost(FRAME_MS))
            for name, title in (("open_flow", "first frame"), ("scroll_flow", "each frame of a scroll"))]
