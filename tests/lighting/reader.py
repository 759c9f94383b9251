"""Reads frames as a person would: it knows what the signs look like, and cannot see through a piece."""

from functools import cache, reduce
from itertools import groupby
from operator import and_

from controller.present.lighting.glyphs import lettering, picture, small
from engine.squares import INDEX, SIZE

FILM_MS, FRAME_MS = 9600, 230
NEXT = "next"
OK = "ok"


def led(frame, at):
    return tuple(frame[3 * at :][:3])


class Film:
    """What the LEDs show for a while."""

    def __init__(self, bench, ms=FILM_MS):
        self.game = bench.table.scene().game.name
        self.covered = {INDEX[square] for square in bench.world.pieces()}
        self.frames = []
        for _ in range(ms // FRAME_MS):
            self.frames.append(self._visible(bench.frame()))
            bench.wait(FRAME_MS)
        self._lit = [
            [sum(1 << at for at, led in enumerate(frame) if max(led) > floor) for floor in (10, 45)]
            for frame in dict.fromkeys(self.frames)
        ]

    def _visible(self, frame):
        leds = zip(frame[::3], frame[1::3], frame[2::3], strict=True)
        return tuple((0, 0, 0) if at in self.covered else led for at, led in enumerate(leds))

    def colours(self, square):
        return {frame[INDEX[square]] for frame in self.frames}

    def shows(self, sign):
        """Whether some frame has the picture or its small form, with a fifth of it hidden at most.

        Pieces hide it, and so do squares that stay bright all along.
        """
        glyph = picture(sign, self.game) if isinstance(sign, str) else sign
        pieces = sum(1 << at for at in self.covered)
        bright = reduce(and_, (levels[1] for levels in self._lit))
        return any(
            lit & area & ~hidden == ink & ~hidden and 5 * (ink & hidden).bit_count() <= ink.bit_count()
            for form in {glyph.trimmed(), small(glyph, self.game).trimmed()}
            for ink, area in _placements(form)
            for hidden in {pieces, pieces | bright}
            for levels in self._lit
            for lit in levels
        )

    def reads(self, text):
        """Whether some frame has the text in white, with not one dot of it hidden."""
        white = (sum(1 << at for at, led in enumerate(frame) if min(led) > 60) for frame in set(self.frames))
        return any(lit & area == ink for lit in white for ink, area in _placements(lettering(text)))

    def marks(self, square):
        """Whether the square changes or, if a piece hides it, one of its sides."""
        at = INDEX[square]
        around = [at + step for step in (-1, 1, -SIZE, SIZE) if 0 <= at + step < SIZE * SIZE]
        seen = around if at in self.covered else [at]
        return any(max(sums) > 90 + min(sums) for sums in ([sum(f[s]) for f in self.frames] for s in seen))

    def looks(self):
        """Each frame as coarsely as a glance takes it in: which channels of which squares are bright."""
        return [
            sum(1 << at for at, level in enumerate(c for led in frame for c in led) if level > 45)
            for frame in self.frames
        ]


@cache
def _placements(glyph):
    dots = [(y * SIZE + x, dot) for y, row in enumerate(glyph.rows) for x, dot in enumerate(row)]
    ink, area = sum(1 << at for at, dot in dots if dot != "."), sum(1 << at for at, _ in dots)
    tops, lefts = range(SIZE + 1 - glyph.height), range(SIZE + 1 - glyph.width)
    return [(ink << top * SIZE + left, area << top * SIZE + left) for top in tops for left in lefts]


_DIGITS = {lettering(digit).rows: digit for digit in "0123456789"}


def _white(frame, covered=()):
    is_white = (min(led(frame, at)) > 20 and at not in covered for at in range(SIZE * SIZE))
    return "".join(".#"[each] for each in is_white)


def _digit_at(white, corner):
    return _DIGITS.get(tuple(white[corner + y * SIZE :][:3] for y in range(5)), "")


def code_in(frame, covered=()):
    """Reads four white digits in a row. None if there are none."""
    white = _white(frame, covered)
    corners = (top * SIZE + left for top in range(SIZE - 4) for left in range(2))
    lines = ("".join(_digit_at(white, corner + 4 * n) for n in range(4)) for corner in corners)
    return next((line for line in lines if len(line) == 4), None)


def code_on_the_lights(bench):
    """Watches a code that has just come up. If it moves, reads it as it passes a gap between the pieces."""
    covered, frames = {INDEX[square] for square in bench.world.pieces()}, []
    for _ in range(72):
        frames.append(bench.frame())
        bench.wait(50)
    steps = [white for white, _ in groupby(_white(frame, covered) for frame in frames)]
    if (code := code_in(frames[0], covered)) and code == code_in(frames[-1], covered):
        return code
    for corner in (top * SIZE + left for top in range(SIZE - 4) for left in range(SIZE - 2)):
        if covered.isdisjoint(corner + y * SIZE + x for y in range(5) for x in range(3)):
            passing = "".join(digit for digit, _ in groupby(_digit_at(step, corner) for step in steps))
            if len(passing) == 4:
                return passing
    return None


def six_digits_going_by(frames):
    """Reads six digits from the three places in which four are whole. If it misses one, it waits for more."""
    fours = []
    for four, _ in groupby(map(code_in, frames)):
        fours += [four] if four else []
        if len(last := fours[-3:]) == 3 and last[0][1:] == last[1][:3] and last[1][1:] == last[2][:3]:
            return last[0] + last[2][2:]
    return None
