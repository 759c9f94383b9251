"""Hands that follow a script, on a game's own grid."""

from controller.model.position import grid_of


class Script:
    """`-e2` lifts, `+e4` puts down the piece lifted last, and `+e4.3` puts it on another square of the cell.

    `*e8` brings a piece from the box. A number waits that many milliseconds, and a button's name is a press.
    """

    def __init__(self, bench, script, then=5000):
        self.bench, self.grid = bench, grid_of(bench.match.game)
        self.ever, self.codes, self.fixes, self._held = set(), set(), set(), []
        self.play(f"{script} {then}")

    def play(self, script):
        for step in script.split():
            if step.isdigit():
                self.bench.wait(int(step), self._watch)
            elif step in ("ok", "next", "back"):
                self.bench.press(step)
            else:
                self._touch(step[0], *step[1:].split("."))
        return self

    @property
    def record(self):
        return self.bench.match.actions()

    @property
    def answers(self):
        assert self.bench.table.prompt.code == "question"
        return [answer.action for answer in self.bench.table.prompt.answers]

    @property
    def was_smooth(self):
        """The board never asked anything, nor asked for a piece to be moved."""
        return "question" not in self.codes and not self.fixes

    def _touch(self, verb, cell, number="0"):
        world, square = self.bench.world, self.grid.cells[cell][int(number)]
        if verb == "-":
            world.lift(square)
            self._held.append(world.put_away())
        else:
            world.drop(square, self._held.pop() if verb == "+" else next(iter(world.pieces().values()))[0])

    def _watch(self):
        prompt = self.bench.table.prompt
        self.ever.update(self.record)
        self.codes.add(prompt.code)
        self.fixes.update(prompt.fixes)
