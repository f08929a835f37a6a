"""What a run found."""

from collections import Counter
from dataclasses import dataclass, field

ZEROS = ("doubled", "lost silently", "false done", "dialogs answered")


@dataclass
class Outcome:
    zeros: tuple[str, ...] = ZEROS  # the kinds of breach that the run looks for
    counts: Counter[str] = field(default_factory=Counter)
    figures: dict[str, str] = field(default_factory=dict)
    broken: list[tuple[str, str]] = field(default_factory=list)  # each breach's kind and particulars

    def check(self, holds: object, kind: str, particulars: object) -> None:
        assert kind in self.zeros
        if not holds:
            self.broken.append((kind, str(particulars)))

    def add(self, other: "Outcome") -> None:
        self.counts.update(other.counts)
        self.figures.update(other.figures)
        self.broken += other.broken

    def __str__(self) -> str:
        breaches = Counter(kind for kind, _ in self.broken)
        rows = [*((kind, breaches[kind]) for kind in self.zeros), *sorted(self.counts.items()), *self.figures.items()]
        return "\n".join([f"  {name:48}{value}" for name, value in rows] +
                         [f"BROKEN, {kind}: {particulars}" for kind, particulars in self.broken[:10]])
