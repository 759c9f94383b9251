"""The option that OK would choose, shown so that the buttons need no screen."""

from controller.lighting import cues, screens, signs
from controller.lighting.canvas import Canvas, indices
from controller.lighting.glyphs import icon
from controller.lighting.palette import BLACK, colour_of, dim
from controller.payloads import Menu, Prompt
from engine.squares import INDEX

_DIE_FACES = ("1", "2", "3", "4", "5", "6")


def show(canvas: Canvas, prompt: Prompt, menu: Menu, cursor: int, elapsed: int) -> None:
    """A place blinks on the game that is already painted. Any other word takes the whole board."""
    colour = colour_of(prompt.seat)
    words = menu.options[cursor].replace("-", " ").split()
    squares = indices(menu.squares or [word for word in words if word in INDEX])
    rest = [word for word in words if not _is_place(word, menu)]
    if prompt.code == "die" and words[-1] in _DIE_FACES:
        signs.show_die(canvas, int(words[-1]), colour)
    elif (
        not squares
        or (*menu.path, menu.options[cursor]) in canvas.labels
        or (rest and not rest[-1].isdigit() and not icon(rest[-1], canvas.game))
    ):
        canvas.fill(range(len(INDEX)), BLACK)
        screens.option(canvas, menu, cursor, prompt.seat, elapsed)
    else:
        canvas.fade(0.6)
        canvas.wanted |= canvas.needed
        canvas.needed = set(squares)
        if rest and (rest == words or len(rest) > 1):
            signs.show_word(canvas, rest[-1], colour)
        elif prompt.code == "question":
            signs.ask_for_ok(canvas, colour, elapsed)
        cues.cursor(canvas, squares, dim(colour, 0.8 if prompt.seat else 0.3), elapsed)


def _is_place(word: str, menu: Menu) -> bool:
    """A square, or the column that all the option's squares are in."""
    return word in INDEX or {square[0] for square in menu.squares} == {word}
