"""A choice that concerns squares: they blink on the game, and signs say what OK would do there."""

from controller.payloads import Answer, Menu, Price
from controller.present.lighting import cues, signs
from controller.present.lighting.canvas import Canvas, indices
from controller.present.lighting.glyphs import Glyph, beside, icon, lettering, picture
from controller.present.lighting.palette import ORANGE, SEAT_COLOURS, colour_of, dim
from controller.present.lighting.signs import OK, Sign
from controller.present.scene import Scene
from engine import tabletop
from engine.squares import INDEX

_MOST_BLINKING = 16
"""More blinking squares than this would hide the game."""


def fits_on_the_game(canvas: Canvas, menu: Menu, word: str) -> bool:
    """Whether the word has squares, and a small picture can say the rest of it."""
    rest = _beside_the_place(word, menu)
    has_picture = not rest or rest[-1].isdigit() or icon(rest[-1], canvas.game) is not None
    return bool(menu.squares) and has_picture and (*menu.path, word) not in canvas.labels


def show_choice(canvas: Canvas, scene: Scene, menu: Menu, word: str, elapsed: int) -> None:
    """The word under the cursor."""
    if answer := next((each for each in scene.prompt.answers if each.word == word), None):
        return show_answer(canvas, scene, answer, elapsed)
    path, rest = (*menu.path, word), _beside_the_place(word, menu)
    offer = next((each for each in scene.offers if path in (each.path, (each.action,))), None)
    # A rival is shown in its own colour, and not in the chooser's.
    colour = colour_of(word if word in SEAT_COLOURS else scene.prompt.seat)
    squares = tuple(square for square in menu.squares if square[0] == word) or menu.squares
    if len(squares) <= _MOST_BLINKING:
        _mark(canvas, scene, squares, word if word in SEAT_COLOURS else scene.prompt.seat, elapsed)
    else:
        canvas.wanted, canvas.needed = canvas.wanted | canvas.needed, set()

    takes_taps = scene.may_tap and any(len(o.spots) == 2 and o.path[0] == path[0] for o in scene.offers)
    standing = [fix for fix in scene.prompt.fixes if takes_taps and not fix.target]
    if standing:
        cues.guide(canvas, standing, elapsed, mistake=False)
    if rest:
        what = picture(rest[-1], canvas.game)
    else:
        what = lettering(word) if len(word) == 1 else picture(path[0].split()[0], canvas.game)
    turns: list[Sign | None] = [*_price(canvas, offer.price if offer else None)]
    turns += [Sign(signs.with_ok(what), colour), None]
    if standing:
        turns.insert(0, Sign(picture("untap")))
    elif takes_taps and not offer:
        turns += [*[Sign(signs.tapping(elapsed), colour)] * 2, None]
    return signs.show_in_turn(canvas, turns, elapsed)


def show_question(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Before Next is pressed: the answer that OK would give, or else the squares that are in question."""
    prompt = scene.prompt
    if likely := next((each for each in prompt.answers if each.word == prompt.default), None):
        return show_answer(canvas, scene, likely, elapsed)
    squares = tuple(dict.fromkeys(square for answer in prompt.answers for square in answer.squares))
    asking = Sign(signs.with_next(lettering("?")))
    if prompt.code != "question":
        # The piece may still be in a hand, whose owner needs to see the game.
        return signs.show_in_turn(canvas, [None, asking], elapsed)
    if len(squares) <= _MOST_BLINKING:
        _mark(canvas, scene, squares, prompt.seat, elapsed)
    seats = dict.fromkeys(answer.seat for answer in prompt.answers)
    return signs.show_in_turn(canvas, [asking, asking, *map(_asking_about, seats)], elapsed)


def show_answer(canvas: Canvas, scene: Scene, answer: Answer, elapsed: int) -> None:
    """Its price comes first, so that it is seen before OK is pressed."""
    colour, words = colour_of(answer.seat), answer.action.split()
    _mark(canvas, scene, answer.squares, answer.seat, elapsed)
    is_height = words[:1] == ["block"] and words[1].isdigit()
    if is_height:
        taking = Sign(signs.with_ok(lettering(words[1])), ORANGE)
    elif answer.amends:
        taking = Sign(signs.with_ok(picture("change" if words else "undo")), colour)
    else:
        taking = Sign(OK)
    turns = [*_price(canvas, answer.price), taking, taking]
    if len(scene.prompt.answers) > 1:
        turns.append(Sign(signs.with_next(picture("block") if is_height else lettering("?"))))
    # Another's move is named at once. One's own is plain from the colour, until one hesitates.
    is_in_turn = answer.seat == scene.public.turn and not answer.amends
    turns.insert(len(turns) if is_in_turn else 0, _asking_about(answer.seat))
    signs.show_in_turn(canvas, turns, elapsed)


def _mark(canvas: Canvas, scene: Scene, squares: tuple[str, ...], seat: str | None, elapsed: int) -> None:
    """A player whose piece is in the air still needs to see where it may go."""
    is_moving = scene.prompt.menu and scene.prompt.menu.cursor is None and any(o.lift for o in scene.offers)
    if not is_moving:
        canvas.fade(0.7)
        canvas.wanted, canvas.needed = canvas.wanted | canvas.needed, set()
    cues.cursor(canvas, indices(squares), dim(colour_of(seat), 0.8 if seat else 0.3), elapsed)


def _asking_about(seat: str) -> Sign:
    return Sign(beside(picture(seat).trimmed(), lettering("?").inked("w")), colour_of(seat))


def _price(canvas: Canvas, price: Price | tabletop.Price | None) -> list[Sign]:
    if not (price and price.amount):
        return []
    unit = icon(price.unit, canvas.game) or picture("coin")
    minus = Glyph(("rr",))
    return [Sign(beside(beside(minus, lettering(str(price.amount)).trimmed().inked("r")), unit.trimmed()))]


def _beside_the_place(word: str, menu: Menu) -> list[str]:
    """Its parts that are not a square, nor the column of one."""
    columns = {square[0] for square in menu.squares}
    return [part for part in word.replace("-", " ").split() if part not in INDEX and part not in columns]
