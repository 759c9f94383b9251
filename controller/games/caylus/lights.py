"""The lights of Caylus Magna Carta. A tile's colour is its owner, and its pattern is its kind."""

from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any, cast

from controller.api.lights import (
    GOLD,
    WHITE,
    Canvas,
    Colour,
    Dot,
    Label,
    Playing,
    Scene,
    Show,
    blink,
    breathe,
    colour_of,
    default,
    dim,
    indices,
    picture,
    ripple,
    show_word,
)
from controller.words import load_words
from engine.caylus.game import CaylusGame
from engine.caylus.layout import CAMP_AT, CAMPS, CASTLE, PASSING_ORDER, ROAD, TILE_AT, TOKEN_ROWS, TURN_BAR
from engine.caylus.views import Building, CaylusPublic
from engine.protocol import SEATS
from engine.squares import INDEX
from engine.tabletop import Piece, Spot

_TILES = [indices(tile.squares) for tile in ROAD]
_CASTLE = indices(CASTLE)
_TOKENS = {part: indices(row) for part, row in TOKEN_ROWS.items()}
_TOKEN_COLOURS: dict[str, Colour] = {"dungeon": GOLD, "walls": (185, 190, 205), "towers": (170, 105, 55)}
_PASSED = indices(PASSING_ORDER)
_TURN_BAR = indices(TURN_BAR)
_CAMPS = {seat: indices(camp) for seat, camp in CAMPS.items()}
_AT_REST = 0.5
_UNOWNED: Colour = (255, 150, 200)
_PRESTIGE: Colour = (0, 235, 255)
_AND_MORE: Colour = (0, 190, 170)
_IDLE: Colour = (55, 55, 60)
_WORDS = Path(__file__).with_name("words")

Args = Mapping[str, Any]


def _tile(canvas: Canvas, squares: tuple[int, ...], building: Building, level: float) -> None:
    colour = dim(colour_of(building.owner) if building.owner else _UNOWNED, level)
    diagonal = (squares[0], squares[3])
    canvas.fill(squares, dim(colour, 0.3) if building.kind == "residence" else colour)
    canvas.fill(diagonal, dim(_PRESTIGE, min(1.0, level * 1.6)) if building.kind == "prestige" else colour)


def _camp(canvas: Canvas, scene: Scene, seat: str, level: float) -> None:
    """Paints a camp. It is fainter under workers of light, so that they can be counted."""
    is_real = any(piece.label == seat for piece in scene.real_pieces)
    canvas.fill(_CAMPS[seat], dim(colour_of(seat), level if is_real else level * 0.35))
    canvas.wanted.update(_CAMPS[seat])


def labels(scene: Scene) -> Mapping[tuple[str, ...], Label]:
    """Labels the word under the cursor, if it is a card, some cubes, or a way to decline."""
    menu = scene.prompt.menu
    if scene.public is None or menu is None or menu.cursor is None or scene.prompt.code == "menu":
        return {}
    path, words = (*menu.path, menu.options[menu.cursor]), load_words(scene.language, _WORDS)
    word, cards = path[-1], cast(CaylusGame, scene.game).rules.cards
    if word == "skip":
        face, name = "pass", words.say(f"skip.{scene.public.phase}")
    elif word in cards and menu.path:
        face, name = "build", getattr(cards[word].name, scene.language, cards[word].name.en)
    elif set(word) <= set("FWSG") and menu.path:
        goods = [words.say(f"cube.{cube}", n=word.count(cube)) for cube in dict.fromkeys(word)]
        face, name = "cubes", " + ".join(goods)
    elif path[0] == "tokens" and menu.path:
        face, name = "caylus", word
    else:
        return {}
    return {path: Label((picture(face, scene.game.name),), {"en": name})}


def board(canvas: Canvas, scene: Scene, now: int) -> None:
    public: CaylusPublic = scene.public
    for part, row in _TOKENS.items():
        left = getattr(public.castle, part)
        canvas.fill(row[:left], dim(_TOKEN_COLOURS[part], 0.8))
        canvas.fill(row[-1:] if left > len(row) else (), _AND_MORE)
    for square, seat in zip(_PASSED, public.passed, strict=False):
        canvas.fill((square,), dim(colour_of(seat), 0.8))
    canvas.wanted.update(_CASTLE, _PASSED, _TURN_BAR)
    for seat in public.players:
        _camp(canvas, scene, seat, _AT_REST)
    for squares, building in zip(_TILES, public.road, strict=False):
        _tile(canvas, squares, building, _AT_REST)
        canvas.wanted.update(squares)
    for piece in scene.pieces:
        if piece.spot in TILE_AT:
            square, colour = dot(scene, piece)
            canvas.fill((square,), colour)


def dot(scene: Scene, piece: Piece) -> Dot:
    if piece.spot in CAMP_AT:
        return Dot(INDEX[piece.spot], colour_of(piece.label))
    tile = TILE_AT[piece.spot]
    return Dot(INDEX[tile.provost if piece.label == "provost" else tile.worker], colour_of(piece.label))


def turn(canvas: Canvas, scene: Scene, now: int, show: Playing | None) -> None:
    public: CaylusPublic = scene.public
    if public.turn is None:
        return
    canvas.fill(_TURN_BAR, dim(colour_of(public.turn), breathe(now, low=0.6)))
    # For those who cannot tell the colour, the white square has the same place as the seat's camp.
    canvas.fill((_TURN_BAR[SEATS.index(public.turn)],), WHITE)
    if public.resolving:
        _resolving(canvas, public.resolving, colour_of(public.turn), blink(now))
    if scene.prompt.code == "bot":
        return
    if scene.begun_offers:
        _show_only(canvas, public, {offer.drop.spot for offer in scene.begun_offers if offer.drop})
    elif any(offer.lift and offer.lift.spot in CAMP_AT for offer in scene.offers):
        _camp(canvas, scene, public.turn, breathe(now, 1440, 0.75))
    for offer in scene.offers:
        if offer.drop is None:
            continue
        tile = TILE_AT[offer.drop.spot]
        if offer.drop.label == "provost":
            canvas.blend((INDEX[tile.provost],), WHITE, breathe(now, 1200, 0.2) * 0.8)
        else:
            _tile(canvas, _TILES[tile.number - 1], public.road[tile.number - 1], breathe(now, 1440, 0.75))
            if public.provost == tile.number:
                canvas.fill((INDEX[tile.provost],), WHITE)


def _show_only(canvas: Canvas, public: CaylusPublic, spots: Container[Spot]) -> None:
    """Dims the rest of the road."""
    for tile in ROAD[: len(public.road)]:
        if tile.spot not in spots:
            canvas.blend(_TILES[tile.number - 1], (0, 0, 0), 0.75)


def scoreboard(canvas: Canvas, scene: Scene, now: int) -> None:
    """Shows each seat's points in its corner."""
    public: CaylusPublic = scene.public
    for seat, score in public.scores.items():
        default.draw_score(canvas, seat, score.total, now)


def _resolving(canvas: Canvas, number: int, colour: Colour, lit: bool) -> None:
    squares = _TILES[number - 1]
    canvas.fill(squares, WHITE if lit else colour)
    canvas.needed.update(squares)


def _activated(canvas: Canvas, args: Args, elapsed: int) -> None:
    ripple(canvas, _TILES[args["number"] - 1], colour_of(args["seat"]), elapsed // 3, reach=1)
    _resolving(canvas, args["number"], colour_of(args["seat"]), elapsed < 300)


def _idle(canvas: Canvas, args: Args, elapsed: int) -> None:
    canvas.fill(_TILES[args["number"] - 1], _IDLE)


def _placed(canvas: Canvas, args: Args, elapsed: int) -> None:
    if number := args.get("target", args["number"]):
        ripple(canvas, _TILES[number - 1], colour_of(args["seat"]), elapsed, reach=3)
    else:
        show_word(canvas, "crown", colour_of(args["seat"]))


def _castle(canvas: Canvas, args: Args, elapsed: int) -> None:
    canvas.blend(_CASTLE, colour_of(args.get("seat")), 0.6 * (1 - elapsed / 500))


SHOWS = {
    "worker_placed": Show(330, _placed, interrupts=True),
    "built": Show(330, _placed, interrupts=True),
    "prestige_built": Show(900, _placed, is_sign=True, interrupts=True),
    "activated": Show(500, _activated, is_sign=True),
    "worker_idle": Show(300, _idle, is_sign=True),
    "converted": Show(330, _placed),
    "batch_given": Show(500, _castle),
    "tokens_bought": Show(500, _castle),
    "tokens_discarded": Show(500, _castle),
}
