"""Figures, the targets that they are held to, and the table that shows them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

SEGUE = "Segue"

Figures = Mapping[str, float]  # by the multiplexer's name


@dataclass(frozen=True)
class Verdict:
    target: str = ""
    ratio: float | None = None
    met: bool | None = None


def peer_figures(figures: Figures, prefix: str = "") -> list[float]:
    return [figure for name, figure in figures.items() if name != SEGUE and name.startswith(prefix)]


@dataclass(frozen=True)
class TimesBestPeer:
    """More is better."""
    factor: int

    def judge(self, figures: Figures) -> Verdict:
        ratio = figures[SEGUE] / max(peer_figures(figures))
        return Verdict(f"≥ {self.factor} × best peer", ratio, ratio >= self.factor)


@dataclass(frozen=True)
class FractionOfTmux:
    """Less is better. Of several versions of tmux, the best counts."""
    divisor: int

    def judge(self, figures: Figures) -> Verdict:
        ratio = figures[SEGUE] / min(peer_figures(figures, "tmux"))
        return Verdict("≤ tmux" + (f" / {self.divisor}" if self.divisor > 1 else ""), ratio, ratio * self.divisor <= 1)


@dataclass(frozen=True)
class AtMost:
    limit: float

    def judge(self, figures: Figures) -> Verdict:
        return Verdict(f"≤ {self.limit:g}" if self.limit else "0", met=figures[SEGUE] <= self.limit)


@dataclass(frozen=True)
class Row:
    title: str  # with the unit
    figures: Figures
    target: TimesBestPeer | FractionOfTmux | AtMost | None = None

    def verdict(self) -> Verdict:
        return self.target.judge(self.figures) if self.target else Verdict()


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.{0 if value >= 100 or value == 0 else 1 if value >= 10 else 2}f}"


def markdown(rows: Sequence[Row], names: Sequence[str]) -> str:
    lines = [["Measure", *names, "Ratio", "Target", "Result"], ["---", *["--:"] * (len(names) + 1), "---", "---"]]
    for row in rows:
        verdict = row.verdict()
        lines.append([row.title, *(number(row.figures.get(name)) for name in names), number(verdict.ratio),
                      verdict.target, {True: "met", False: "**missed**", None: ""}[verdict.met]])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
