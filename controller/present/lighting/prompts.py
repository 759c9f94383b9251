"""Shows on top of the game what the board waits for, or the choice that OK would make.

The squares concerned blink, and signs take turns to say the rest.
"""

from collections.abc import Sequence
from functools import lru_cache

from controller.payloads import Answer, Fix, Menu, Price
from controller.present.lighting import marks, signs
from controller.present.lighting.canvas import Canvas, indices
from controller.present.lighting.glyphs import Glyph, beside, icon, lettering, picture, stacked
from controller.present.lighting.palette import ORANGE, SEAT_COLOURS, WHITE, blink, colour_of, dim, take_turns
from controller.present.lighting.signs import OK, Sign
from controller.present.scene import Scene
from engine import tabletop
from engine.squares import INDEX

Turns = Sequence[Sign | None]

_MOST_BLINKING = 16
"""More blinking squares than this would hide the game."""


def show_wait(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Shows the signs that say what the board waits for, when lit squares alone do not."""
    prompt = scene.prompt
    if prompt.answers and not prompt.countdown and prompt.code in ("decide", "question", "phone", "bot"):
        return _show_question(canvas, scene, elapsed)
    turns = _turns(scene)
    if scene.look:
        look = Sign(signs.held(signs.with_next(picture("eye")), elapsed), colour_of(scene.look))
        turns = [look, look, *turns]
    return signs.show_in_turn(canvas, turns, elapsed)


def notice_sign(scene: Scene, now: int) -> Sign | None:
    """Returns the sign of a claim or of a stuck button, but only part of the time, so that play goes on."""
    claim = scene.prompt.claim
    if claim and scene.claim_shown_at is not None:
        elapsed, colour = now - scene.claim_shown_at, colour_of(claim.seat)
        asking = beside(picture("resume" if claim.match else "phone").trimmed(), lettering("?"))
        with_code = [Sign(stacked(asking, lettering(scene.claim_code).inked("w")), colour)] * 3
        turns = with_code if scene.claim_code else [Sign(asking, colour), Sign(signs.held(OK, elapsed)), None]
        return (*turns, None)[take_turns(elapsed, 4, signs.SIGN_MS)]
    if scene.stuck and not scene.peeker and not scene.secret_menu and blink(now, 8 * signs.SIGN_MS, 1 / 8):
        return Sign(stacked(picture("no"), lettering(scene.stuck[0])))
    return None


@lru_cache(maxsize=1)
def _turns(scene: Scene) -> Turns:
    prompt, colour = scene.prompt, colour_of(scene.prompt.seat)
    if prompt.code in ("fix", "carry") and prompt.fixes:
        return _fixing(scene, prompt.fixes[0])
    if prompt.code == "look":
        return [Sign(signs.with_ok(picture("pass")), colour)]
    if prompt.code == "bot":
        return [None, None, Sign(picture("bot"), colour)]
    if prompt.code == "phone" and prompt.seat and scene.seats[prompt.seat].holder == "open":
        joining, to_bot = Sign(signs.joining(), colour), Sign(signs.with_next(picture("bot")), colour)
        return [joining, joining, to_bot if scene.has_buttons else None]
    if prompt.code == "card" and prompt.seat:
        by_phone = scene.seats[prompt.seat].holder == "phone" or not scene.has_buttons
        how = picture("phone") if by_phone else signs.with_next(picture("eye"))
        return [Sign(picture(scene.offers[0].path[0], scene.game.name), colour), Sign(how, colour)]
    if prompt.code == "phone" or (prompt.code in ("decide", "die") and not scene.has_buttons):
        return [Sign(picture("phone"), colour), None, None]
    return _deciding(scene) if prompt.code in ("decide", "die") else []


def _deciding(scene: Scene) -> Turns:
    prompt, colour = scene.prompt, colour_of(scene.prompt.seat)
    by_hand = [offer for offer in scene.offers if offer.drop and not scene.draws_pieces]
    not_by_next = {prompt.default, *(offer.path[0] for offer in by_hand)}
    words = [word for word in (prompt.menu.options if prompt.menu else ()) if word not in not_by_next]
    # Only what a player holds, such as a card, is worth a picture: a picture of staying puzzles newcomers.
    held = {offer.path[0] for offer in scene.offers if len(offer.path) > 1}
    pictures = [icon(word, scene.game.name) for word in words if word in held]
    others = [Sign(signs.with_next(each)) for each in dict.fromkeys(pictures) if each][:3]
    if not all(pictures) or len(words) > len(pictures):
        others.append(Sign(picture("next")))
    if prompt.default:
        return [*[Sign(OK.padded(9, 7), colour, has_plate=True)] * 3, *others]
    if not by_hand:
        has_phone = prompt.seat and scene.seats[prompt.seat].holder == "phone"
        return [Sign(picture("next"), colour), *[Sign(picture("phone"), colour)] * bool(has_phone), None]
    lift, drop = by_hand[0].lift, by_hand[0].drop
    if drop is None or (lift and lift.label in SEAT_COLOURS):
        # Somebody who is counting squares must not be hurried.
        return [*[None] * 5, *others]
    if drop.kind == "block":
        # Whoever takes the height that is shown needs only OK.
        piece = _block(by_hand[-1].drop.label if by_hand[-1].drop else "")
    else:
        piece = (icon(drop.label, scene.game.name) if lift else None) or picture("pawn")
    return [Sign(piece, colour), None, None, None, *[Sign(picture("next"))] * bool(words)]


def _block(height: str) -> Glyph:
    block = picture("block").trimmed()
    return beside(block, lettering(height).inked("w")) if height.isdigit() and len(height) == 1 else block


def _fixing(scene: Scene, fix: Fix) -> Turns:
    """Returns signs that say which piece to move. The marks on the squares say where it goes."""
    colour, label = colour_of(fix.label), fix.label or ""
    if not fix.target:
        named = [Sign(picture("away"), colour)]
    elif fix.kind == "block":
        named = [Sign(_block(label))]
    elif label in SEAT_COLOURS:
        named = [Sign(picture("pawn"), colour), Sign(picture(label), colour)]
    else:
        named = [Sign(icon(label, scene.game.name) or picture("pawn"), WHITE)]
    if scene.prompt.code == "fix":
        named = [sign._replace(glyph=beside(sign.glyph, lettering("!").inked("r"))) for sign in named]
    if scene.prompt.default == "done":
        return [named[0], Sign(signs.with_ok(picture("yes"))), *named[1:]]
    return named


def fits_on_the_game(canvas: Canvas, menu: Menu, word: str) -> bool:
    """Checks whether the word has squares, and a small picture can say the rest of it."""
    rest = _words_besides_squares(word, menu)
    has_picture = not rest or rest[-1].isdigit() or icon(rest[-1], canvas.game) is not None
    return bool(menu.squares) and has_picture and (*menu.path, word) not in canvas.labels


def show_choice(canvas: Canvas, scene: Scene, menu: Menu, word: str, elapsed: int) -> None:
    """Shows the word under the cursor."""
    if answer := next((each for each in scene.prompt.answers if each.word == word), None):
        return _show_answer(canvas, scene, answer, elapsed)
    path, rest = (*menu.path, word), _words_besides_squares(word, menu)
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
        marks.guide(canvas, standing, elapsed, mistake=False)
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


def _show_question(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    """Shows the answer that OK would give, or else the squares that are in question."""
    prompt = scene.prompt
    if likely := next((each for each in prompt.answers if each.word == prompt.default), None):
        return _show_answer(canvas, scene, likely, elapsed)
    squares = tuple(dict.fromkeys(square for answer in prompt.answers for square in answer.squares))
    asking = Sign(signs.with_next(lettering("?")))
    if prompt.code != "question":
        # The piece may still be in a hand, whose owner needs to see the game.
        return signs.show_in_turn(canvas, [None, asking], elapsed)
    if len(squares) <= _MOST_BLINKING:
        _mark(canvas, scene, squares, prompt.seat, elapsed)
    seats = dict.fromkeys(answer.seat for answer in prompt.answers)
    return signs.show_in_turn(canvas, [asking, asking, *map(_asking_about, seats)], elapsed)


def _show_answer(canvas: Canvas, scene: Scene, answer: Answer, elapsed: int) -> None:
    """Shows one answer to a question. Its price comes first, so that it is seen before OK is pressed."""
    colour, label = colour_of(answer.seat), canvas.labels.get(("answer", answer.action))
    _mark(canvas, scene, answer.squares, answer.seat, elapsed)
    if label:
        taking = Sign(signs.with_ok(label.faces[0]), ORANGE)
    elif answer.amends:
        taking = Sign(signs.with_ok(picture("change" if answer.action else "undo")), colour)
    else:
        taking = Sign(OK)
    turns = [*_price(canvas, answer.price), taking, taking]
    if len(scene.prompt.answers) > 1:
        turns.append(Sign(signs.with_next(label.faces[-1] if label else lettering("?"))))
    # Another's move is named at once. One's own is plain from the colour, until one hesitates.
    is_in_turn = answer.seat == scene.public.turn and not answer.amends
    turns.insert(len(turns) if is_in_turn else 0, _asking_about(answer.seat))
    signs.show_in_turn(canvas, turns, elapsed)


def _mark(canvas: Canvas, scene: Scene, squares: tuple[str, ...], seat: str | None, elapsed: int) -> None:
    """Blinks the squares on a dimmed game, which stays bright while a player may be moving a piece."""
    is_moving = scene.prompt.menu and scene.prompt.menu.cursor is None and any(o.lift for o in scene.offers)
    if not is_moving:
        canvas.fade(0.7)
        canvas.wanted, canvas.needed = canvas.wanted | canvas.needed, set()
    marks.cursor(canvas, indices(squares), dim(colour_of(seat), 0.8 if seat else 0.3), elapsed)


def _asking_about(seat: str) -> Sign:
    return Sign(beside(picture(seat).trimmed(), lettering("?").inked("w")), colour_of(seat))


def _price(canvas: Canvas, price: Price | tabletop.Price | None) -> list[Sign]:
    if not (price and price.amount):
        return []
    unit = icon(price.unit, canvas.game) or picture("coin")
    minus = Glyph(("rr",))
    return [Sign(beside(beside(minus, lettering(str(price.amount)).trimmed().inked("r")), unit.trimmed()))]


def _words_besides_squares(word: str, menu: Menu) -> list[str]:
    """Returns the parts of a word that are not a square, nor the column of one."""
    columns = {square[0] for square in menu.squares}
    return [part for part in word.replace("-", " ").split() if part not in INDEX and part not in columns]
