"""A picture of a screen that tmux captured, as a terminal would show it. It needs Pillow and the DejaVu fonts."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from PIL import Image, ImageColor, ImageDraw, ImageFont  # type: ignore

Colour = tuple[int, ...]

WIDTH, HEIGHT, MARGIN = 9, 18, 10
# The background, the foreground, and the palette's first eight, which also serve as the bright ones.
DARK = "#1b1d23 #d5d8de #3b4048 #e8707a #8fc66f #e5c07b #62a9f0 #c985e0 #5bc0cc #b5bac2".split()
LIGHT = "#ffffff #24292f #24292f #cf222e #1a7f37 #9a6700 #0a5fd0 #a12ab5 #1b7c83 #6e7781".split()
LOOKALIKES = str.maketrans("⏺⎿⏵⏸", "●└▸‖")  # for symbols that DejaVu lacks


@dataclass
class Pen:
    palette: list[Colour]
    colours: dict[int, Colour] = field(default_factory=dict)  # by 3 for the foreground and 4 for the background
    flags: set[int] = field(default_factory=set)  # by their SGR numbers

    def indexed(self, index: int) -> Colour:
        if index < 16:
            return self.palette[2 + index % 8]
        if index >= 232:
            return (8 + (index - 232) * 10,) * 3
        return tuple(level and 55 + 40 * level for level in ((index - 16) // 6 ** power % 6 for power in (2, 1, 0)))

    def apply(self, numbers: Iterator[int]) -> None:
        for number in numbers:
            group, digit = divmod(number, 10)
            if number == 0:
                self.colours, self.flags = {}, set()
            elif group == 0:
                self.flags.add(number)
            elif group == 2:
                self.flags -= {1, 2} if digit == 2 else {digit}
            elif digit == 8:
                direct = next(numbers) == 2
                self.colours[group] = tuple(next(numbers) for _ in "rgb") if direct else self.indexed(next(numbers))
            elif digit == 9:
                self.colours.pop(group, None)
            else:
                self.colours[group % 6] = self.indexed(digit)

    def inks(self) -> tuple[Colour, Colour]:
        fore, back = self.colours.get(3, self.palette[1]), self.colours.get(4, self.palette[0])
        if 2 in self.flags:
            fore = tuple((3 * ink + 2 * paper) // 5 for ink, paper in zip(fore, back))
        return (back, fore) if 7 in self.flags else (fore, back)


@functools.cache
def font_for(character: str, bold: bool) -> Any:
    mono = ImageFont.truetype("DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf", 15)
    missing = bytes(mono.getmask(character)) == bytes(mono.getmask("\uffff"))
    return ImageFont.truetype("DejaVuSans.ttf", 13) if missing else mono


def draw(screen: str, size: tuple[int, int], light: bool) -> Any:
    """`screen` is from `capture-pane -e`. Returns an image with few enough colours to be small as a PNG."""
    pen = Pen([ImageColor.getrgb(colour) for colour in (LIGHT if light else DARK)])
    image = Image.new("RGB", (size[0] * WIDTH + 2 * MARGIN, size[1] * HEIGHT + 2 * MARGIN), pen.palette[0])
    canvas = ImageDraw.Draw(image)
    for row, line in enumerate(screen.translate(LOOKALIKES).split("\n")):
        x, y = MARGIN, MARGIN + row * HEIGHT
        for numbers, character in re.findall(r"\x1b\[([\d;:]*)m|(.)", line):
            if not character:
                pen.apply(int(number.partition(":")[0] or 0) for number in numbers.split(";"))
                continue
            width = WIDTH * (2 if unicodedata.east_asian_width(character) in "WF" else 1)
            fore, back = pen.inks()
            if back != pen.palette[0]:
                canvas.rectangle((x, y, x + width - 1, y + HEIGHT - 1), back)
            canvas.text((x, y + 14), character, fore, font_for(character, 1 in pen.flags), anchor="ls")
            x += width
    return image.quantize(128, Image.Quantize.FASTOCTREE)
