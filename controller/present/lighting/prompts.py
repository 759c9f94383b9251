"""Shows on top of the game what the board waits for, or the choice that OK would make.

The squares concerned blink, and signs take turns to say the rest.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from controller.payloads import Answer, Fix, Menu, Price
from controller.present.lighting import marks, screens, signs
from controller.present.lighting.canvas import EVERY_SQUARE, Canvas, indices
from controller.present.lighting.glyphs import Glyph, beside, icon, lettering, picture, small, stacked
from controller.present.lighting.palette import (
    BLACK,
    ORANGE,
    SEAT_COLOURS,
    WHITE,
    blink,
    colour_of,
    dim,
    take_turns,
)
from controller.present.lighting.signs import NEXT, OK, SIGN_MS, Sign
from controller.present.scene import Scene
from engine import tabletop
from engine.grid import WHOLE_BOARD
from engine.squares import INDEX, Square

Turns = Sequence[Sign | None]

_MOST_BLINKING = 16
"""More blinking squares than this would hide the game."""
_QUESTION = lettering("?").inked("w")


def show_wait(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Shows the signs that say what the board waits for, when lit squares alone do not."""
    prompt = scene.prompt
    if prompt.answers and not prompt.countdown and prompt.code in ("decide", "question", "phone", "bot"):
        _show_question(canvas, scene, elapsed)
    else:
        label = canvas.labels.get(("default", prompt.default or "")) if prompt.code == "decide" else None
        before = [Sign(label.faces)] * 2 if label else []
        signs.show_in_turn(canvas, [*before, *_turns(scene)], elapsed)


def notice_sign(scene: Scene, now: int) -> Sign | None:
    """Returns the sign of a claim or of a stuck button, but only part of the time, so that play goes on."""
    claim = scene.prompt.claim
    if claim and scene.claim_shown_at is not None and not scene.claim_code:
        asking = Sign((signs.claim_picture(claim.match),), colour_of(claim.seat))
        turns = asking, Sign((OK,), is_held=True), None, None
        return turns[take_turns(now - scene.claim_shown_at, len(turns), SIGN_MS)]
    if scene.stuck and not scene.peeker and not scene.secret_menu and blink(now, 8 * SIGN_MS, 1 / 8):
        return Sign((stacked(picture("no"), lettering(scene.stuck[0])),))
    return None


@lru_cache(maxsize=1)
def _turns(scene: Scene) -> Turns:
    if not scene.look:
        return _waiting(scene)
    look = Sign((picture("eye"), NEXT), colour_of(scene.look), is_held=True)
    return [look, look, *_waiting(scene)[:4]]


def _waiting(scene: Scene) -> Turns:
    prompt, colour = scene.prompt, colour_of(scene.prompt.seat)
    if prompt.code in ("fix", "carry") and prompt.fixes:
        return _fixing(scene, prompt.fixes[0])
    if prompt.code == "look":
        return [Sign((picture("pass"), OK), colour)]
    if prompt.code == "phone" and prompt.seat and scene.seats[prompt.seat].holder == "open":
        joining, to_bot = (
            Sign((lettering("+"), picture("phone")), colour),
            Sign((picture("bot"), NEXT), colour),
        )
        return [joining, joining, to_bot if scene.has_buttons else None]
    if prompt.code == "card" and prompt.seat:
        by_phone = scene.seats[prompt.seat].holder == "phone" or not scene.has_buttons
        how = (picture("phone"),) if by_phone else (picture("eye"), NEXT)
        return [Sign((picture(scene.offers[0].path[0], scene.game.name),), colour), Sign(how, colour)]
    if prompt.code == "phone" or (prompt.code in ("decide", "die") and not scene.has_buttons):
        return _hint(scene, scene.practice, [Sign((picture("phone"),), colour), None, None])
    return _deciding(scene) if prompt.code in ("decide", "die") else []


def _hint(scene: Scene, verbs: Iterable[str], turns: Turns) -> Turns:
    """Returns the turns of a hint about these kinds of action, after a long pause once they are learnt."""
    if scene.grid is not WHOLE_BOARD and signs.hint_delay(scene, scene.practice):
        # On such a board a pause is for thinking, and a hint would hide the position.
        return []
    return [*[None] * (signs.hint_delay(scene, verbs) // SIGN_MS), *turns]


def _deciding(scene: Scene) -> Turns:
    prompt, colour, game = scene.prompt, colour_of(scene.prompt.seat), scene.game.name
    by_hand = scene.hand_offers
    not_by_next = {prompt.default, *(offer.path[0] for offer in by_hand)}
    words = [word for word in (prompt.menu.options if prompt.menu else ()) if word not in not_by_next]
    # Only what a player holds, such as a card, is worth a picture: a picture of staying puzzles newcomers.
    held = {offer.path[0] for offer in scene.offers if len(offer.path) > 1}
    pictures = [icon(word, game) for word in words if word in held]
    others = [Sign((each, NEXT)) for each in dict.fromkeys(pictures) if each][:3]
    if not all(pictures) or len(words) > len(pictures):
        others.append(Sign((NEXT,)))
    if prompt.default and any(offer.drop for offer in scene.offers):
        # With squares on offer too, OK is no habit, so the sign always says what it would do.
        return [*[Sign((small(picture(prompt.default, game), game), OK), colour)] * 3, *others]
    if prompt.default:
        return _hint(scene, (prompt.default,), [*[Sign((OK,), colour)] * 3, *others])
    if not by_hand:
        has_phone = prompt.seat and scene.seats[prompt.seat].holder == "phone"
        turns = [Sign((NEXT,)), *[Sign((picture("phone"),), colour)] * bool(has_phone), None]
        return _hint(scene, {offer.action.split()[0] for offer in scene.offers}, turns)
    lift, drop, verb = by_hand[0].lift, by_hand[0].drop, by_hand[0].action.split()[:1]
    if drop is None or (lift and lift.label in SEAT_COLOURS):
        # Somebody who is counting squares must not be hurried.
        return _hint(scene, verb, [*[None] * 5, *others]) if scene.grid is WHOLE_BOARD else []
    if drop.kind == "block":
        # Whoever takes the height that is shown needs only OK.
        piece = _block(by_hand[-1].drop.label if by_hand[-1].drop else "")
    else:
        piece = ((icon(drop.label, game) if lift else None) or picture("pawn"),)
    return _hint(scene, verb, [Sign(piece, colour), None, None, None, *[Sign((NEXT,))] * bool(words)])


def _block(height: str) -> tuple[Glyph, ...]:
    has_height = height.isdigit() and len(height) == 1
    return (picture("block"), *[lettering(height).inked("w")] * has_height)


def _fixing(scene: Scene, fix: Fix) -> Turns:
    """Returns signs that say which piece to move. The marks on the squares say where it goes."""
    colour, label = colour_of(fix.label), fix.label or ""
    if not fix.target:
        named = [Sign((picture("away"),), colour)]
    elif fix.kind == "block":
        named = [Sign(_block(label))]
    elif label in SEAT_COLOURS:
        named = [
            Sign((icon(fix.rank or "pawn", scene.game.name) or picture("pawn"),), colour),
            Sign((picture(label),), colour),
        ]
    else:
        named = [Sign((icon(label, scene.game.name) or picture("pawn"),), WHITE)]
    if scene.prompt.code == "fix":
        named = [sign._replace(parts=(*sign.parts, lettering("!").inked("r"))) for sign in named]
    if scene.prompt.default == "done":
        return [named[0], Sign((picture("yes"), OK)), *named[1:]]
    # The trail has the colour of a pawn that is carried, and that is enough until someone hesitates.
    is_plain = (
        scene.prompt.code == "carry" and fix.kind == "pawn" and (fix.target or scene.grid is not WHOLE_BOARD)
    )
    return [None, None, None, *named] if is_plain else named


def fits_on_the_game(canvas: Canvas, scene: Scene, menu: Menu, word: str) -> bool:
    """Checks whether the word has squares, and a small picture can say the rest of it."""
    rest = _words_besides_squares(scene, word, menu)
    has_picture = not rest or rest[-1].isdigit() or icon(rest[-1], canvas.game) is not None
    return bool(_squares_of(scene, menu, word)) and has_picture and (*menu.path, word) not in canvas.labels


def show_choice(canvas: Canvas, scene: Scene, menu: Menu, word: str, elapsed: int) -> None:
    """Shows the word under the cursor."""
    if answer := next((each for each in scene.prompt.answers if each.word == word), None):
        _show_answer(canvas, scene, answer, elapsed)
        return
    path, rest = (*menu.path, word), _words_besides_squares(scene, word, menu)
    offer = next((each for each in scene.offers if path in (each.path, (each.action,))), None)
    # A rival is shown in its own colour, and not in the chooser's.
    colour = colour_of(word if word in SEAT_COLOURS else scene.prompt.seat)
    squares = _squares_of(scene, menu, word)
    spots = scene.game.tabletop.spots
    beside_it = (spot for each in scene.offers if each.path[:-1] == menu.path for spot in each.spots)
    canvas.needed.update(indices(square for spot in beside_it for square in spots[spot]))
    marked = squares if len(squares) <= _MOST_BLINKING else ()
    _mark(canvas, scene, marked, word if word in SEAT_COLOURS else scene.prompt.seat, elapsed)

    takes_taps = scene.may_tap and any(len(o.spots) == 2 and o.path[0] == path[0] for o in scene.offers)
    standing = [fix for fix in scene.prompt.fixes if takes_taps and not fix.target]
    if standing:
        marks.guide(canvas, standing, elapsed, mistake=False)
    if rest:
        turns: Turns = [Sign((picture(rest[-1], canvas.game), OK), colour), None]
    else:
        # The blinking squares say which this is, so the sign is only a hint.
        verb = path[0].split()[0]
        what = (
            [lettering(word)]
            if len(word) == 1
            else []
            if _is_place(scene, verb)
            else [picture(verb, canvas.game)]
        )
        turns = _hint(scene, [verb], [Sign((*what, OK), colour), None])
    turns = [*_price(canvas, offer.price if offer else None), *turns]
    if standing:
        turns = [Sign((picture("untap"),)), *turns]
    elif takes_taps and not offer:
        turns = [*turns, *[Sign((signs.tapping(elapsed),), colour)] * 2, None]
    if rest:
        _insist(canvas, turns, marked, elapsed)
    else:
        signs.show_in_turn(canvas, turns, elapsed)


def _show_question(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Shows the answer that OK would give, or else the squares that are in question."""
    prompt = scene.prompt
    squares = tuple(dict.fromkeys(square for answer in prompt.answers for square in answer.squares))
    asking = Sign((_QUESTION, NEXT))
    if likely := next((each for each in prompt.answers if each.word == prompt.default), None):
        _show_answer(canvas, scene, likely, elapsed)
    elif prompt.code != "question":
        # The piece may still be in a hand, whose owner needs to see the game.
        signs.show_in_turn(canvas, [None, asking], elapsed)
    else:
        canvas.needed.update(indices(squares))
        marked = squares if len(squares) <= _MOST_BLINKING else ()
        _mark(canvas, scene, marked, prompt.seat, elapsed)
        seats = dict.fromkeys(answer.seat for answer in prompt.answers)
        _insist(canvas, [asking, asking, *map(_asking_about, seats)], marked, elapsed)


def _show_answer(canvas: Canvas, scene: Scene, answer: Answer, elapsed: int) -> None:
    """Shows one answer to a question. Its price comes first, so that it is seen before OK is pressed."""
    colour, label = colour_of(answer.seat), canvas.labels.get(("answer", answer.action))
    canvas.needed.update(indices(square for each in scene.prompt.answers for square in each.squares))
    _mark(canvas, scene, answer.squares, answer.seat, elapsed)
    offer, spots = scene.answer_offers.get(answer.word), scene.game.tabletop.spots
    route = tuple(square for spot in (offer.route if offer else ()) for square in spots[spot])
    if label:
        taking = Sign((label.faces[0], OK), ORANGE)
    elif answer.amends:
        taking = Sign((picture("change" if answer.action else "undo"), OK), colour)
    elif words := [word for word in scene.telling_words(answer) if not _is_place(scene, word)]:
        name = screens.name_of(canvas, scene, (words[-1],))
        taking = Sign((icon(words[-1], canvas.game) or lettering(name[:2]), OK), colour)
    else:
        taking = Sign((OK,))
    turns = [*_price(canvas, answer.price), taking, taking]
    if len(scene.prompt.answers) > 1:
        turns.append(Sign((label.faces[-1] if label else _QUESTION, NEXT)))
    # Another's move is named at once. One's own is plain from the colour, until one hesitates.
    is_in_turn = answer.seat == scene.public.turn and not answer.amends
    turns.insert(len(turns) if is_in_turn else 0, _asking_about(answer.seat))
    _insist(canvas, turns, answer.squares + route, elapsed)


def _insist(canvas: Canvas, turns: Turns, marked: tuple[str, ...], elapsed: int) -> None:
    """Shows signs that a player cannot do without. With no room, all but the marked squares go dark."""
    if not signs.show_in_turn(canvas, turns, elapsed):
        canvas.needed = set(indices(marked))
        canvas.fill(set(EVERY_SQUARE) - canvas.needed - canvas.shining, BLACK)
        signs.show_in_turn(canvas, turns, elapsed)


def _mark(canvas: Canvas, scene: Scene, squares: tuple[str, ...], seat: str | None, elapsed: int) -> None:
    """Blinks the squares on a dimmed game, which stays bright while a player may be moving a piece."""
    is_moving = scene.prompt.menu and scene.prompt.menu.cursor is None and any(o.lift for o in scene.offers)
    if squares and not is_moving:
        canvas.fade(0.7)
    marks.cursor(canvas, indices(squares), dim(colour_of(seat), 0.8 if seat else 0.3), elapsed)


def _asking_about(seat: str) -> Sign:
    return Sign((picture(seat), _QUESTION), colour_of(seat))


def _price(canvas: Canvas, price: Price | tabletop.Price | None) -> list[Sign]:
    if not (price and price.amount):
        return []
    amount = beside(Glyph(("rr",)), lettering(str(price.amount)).trimmed().inked("r"))
    return [Sign((amount, icon(price.unit, canvas.game) or picture("coin")))]


def _squares_of(scene: Scene, menu: Menu, word: str) -> tuple[Square, ...]:
    """Returns the squares of the cell that a word names, or else those that its choices concern."""
    grid, spots = scene.grid, scene.game.tabletop.spots
    # The table's own menu names sensors, whose names may also be those of other cells.
    if scene.prompt.code not in ("lobby", "menu") and _is_place(scene, word):
        square = grid.spot(word) if word in grid.cells else word
        return tuple(spots.get(square, (square,)))
    in_column = (
        square for square in menu.squares if word in grid.columns and grid.word(square).startswith(word)
    )
    return tuple(in_column) or menu.squares


def _is_place(scene: Scene, word: str) -> bool:
    return word in scene.grid.cells or word in INDEX


def _words_besides_squares(scene: Scene, word: str, menu: Menu) -> list[str]:
    """Returns the parts of a word that are not a cell, nor the column of one."""
    columns = {scene.grid.word(square)[0] for square in menu.squares}
    return [
        part for part in word.replace("-", " ").split() if not _is_place(scene, part) and part not in columns
    ]
