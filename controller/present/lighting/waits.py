"""The signs that say what the board waits for, when lit squares alone do not. They take turns."""

from collections.abc import Sequence

from controller.payloads import Fix
from controller.present.lighting import choices, signs
from controller.present.lighting.canvas import Canvas, per_scene
from controller.present.lighting.glyphs import Glyph, beside, icon, lettering, picture
from controller.present.lighting.palette import SEAT_COLOURS, WHITE, colour_of
from controller.present.lighting.rhythm import take_turns
from controller.present.lighting.signs import OK, Sign
from controller.present.scene import Scene

Turns = Sequence[Sign | None]


def show(canvas: Canvas, scene: Scene, elapsed: int) -> None:
    prompt = scene.prompt
    if prompt.answers and not prompt.countdown and prompt.code in ("decide", "question", "phone", "bot"):
        return choices.show_question(canvas, scene, elapsed)
    turns = _turns(scene)
    if scene.look and prompt.code not in ("fix", "carry"):
        look = Sign(signs.held(signs.with_next(picture("eye")), elapsed), colour_of(scene.look))
        turns = [look, look, *turns]
    return signs.show_in_turn(canvas, turns, elapsed)


def claim_sign(scene: Scene, now: int) -> Sign | None:
    """A phone asks for a seat. It shows half of the time, so that play can go on."""
    if scene.prompt.claim is None:
        return None
    asking = Sign(beside(picture("phone").trimmed(), lettering("?")), colour_of(scene.prompt.claim.seat))
    granting = Sign(signs.held(OK, now)) if scene.has_buttons else asking
    return (asking, granting, None, None)[take_turns(now, 4, signs.SIGN_MS)]


@per_scene
def _turns(scene: Scene) -> Turns:
    prompt, colour = scene.prompt, colour_of(scene.prompt.seat)
    if prompt.code in ("fix", "carry") and prompt.fixes:
        return _fixing(
            scene, prompt.fixes[0], needs_ok=prompt.default == "done", is_mistake=prompt.code == "fix"
        )
    if prompt.code == "bot":
        return [None, None, Sign(picture("bot"), colour)]
    if prompt.code == "phone" and prompt.seat and scene.seats[prompt.seat].holder == "open":
        joining = Sign(beside(lettering("+"), picture("phone").trimmed()), colour)
        return [
            joining,
            joining,
            Sign(signs.with_next(picture("bot")), colour) if scene.has_buttons else None,
        ]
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


def _fixing(scene: Scene, fix: Fix, *, needs_ok: bool, is_mistake: bool) -> Turns:
    """Which piece it is. The marks on the squares say where it goes."""
    colour, label = colour_of(fix.label), fix.label or ""
    if not fix.target:
        named = [Sign(picture("away"), colour)]
    elif fix.kind == "block":
        named = [Sign(_block(label))]
    elif label in SEAT_COLOURS:
        named = [Sign(picture("pawn"), colour), Sign(picture(label), colour)]
    else:
        named = [Sign(icon(label, scene.game.name) or picture("pawn"), WHITE)]
    if is_mistake:
        named = [sign._replace(glyph=beside(sign.glyph, lettering("!").inked("r"))) for sign in named]
    if needs_ok:
        return [named[0], Sign(signs.with_ok(picture("yes"))), *named[1:]]
    return named
