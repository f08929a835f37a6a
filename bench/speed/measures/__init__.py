"""Each module here is a measure, which `bench/run` finds by itself.

It has a docstring whose first line says what it measures, and `measure(contenders: list[Contender]) -> list[Row]`.
It takes the contenders in turn, round after round, so that a change in the machine's speed falls on all alike. It
raises if the work that it timed was not really done.
"""
