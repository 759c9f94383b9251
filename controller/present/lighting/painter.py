"""Paints one frame from a scene and a time. No frame depends on an earlier one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from types import ModuleType
from typing import NamedTuple

from msgspec.structs import replace as changed

from controller.model import extras
from controller.payloads import Menu
from controller.present.lighting import (
    default,
    lobby,
    marks,
    moves,
    pieces,
    prompts,
    result,
    screens,
    shows,
    signs,
)
from controller.present.lighting.canvas import EDGE, Canvas, indices
from controller.present.lighting.glyphs import Label
from controller.present.lighting.palette import (
    ALARM,
    ORANGE,
    WHITE,
    blink,
    breathe,
    colour_of,
    dim,
    take_turns,
)
from controller.present.lighting.shows import Playing, Show, Timeline
from controller.present.scene import DIE_FIELDS, Scene
from engine import plugins

_REFUSAL_MS = 350
_AT_PLAY = ("decide", "bot", "phone", "die", "question")
_FACING = {"blue": 0, "yellow": 1, "red": 2, "green": 3}
"""Each seat reads from the edge that runs clockwise from its corner, so red reads from the top."""


class GameLights(NamedTuple):
    """What a game's `lights.py` defines. `default` describes each, and supplies those that are left out."""

    SHOWS: Mapping[str, Show]
    board: Callable[[Canvas, Scene, int], None]
    turn: Callable[[Canvas, Scene, int, Playing | None], None]
    dot: pieces.DotOf
    pieces: Callable[[Canvas, Scene, int], None]
    """It comes after `board` and `turn`, if there are pieces of light."""
    scoreboard: Callable[[Canvas, Scene, int], None]
    peek: Callable[[Canvas, Scene, int], None]
    """The only painter that reads `scene.peek`."""
    labels: Callable[[Scene], Mapping[tuple[str, ...], Label]]
    """The key `("answer", action)` labels an answer to a question: its first face is what OK takes, and its
    last is what Next changes. The key `("default", word)` says what to know before OK plays the word."""


_DEFAULT_LIGHTS = GameLights._make(vars(default)[name] for name in GameLights._fields)


@cache
def _lights_in(module: ModuleType) -> GameLights:
    return plugins.hooks_of(module, _DEFAULT_LIGHTS)


def paint(scene: Scene, now_ms: int) -> bytes:
    """Returns red, green and blue for each square from A1 to P16, as the eye should see them."""
    game = scene.game.name
    if own := extras.module(game, "lights"):
        with plugins.guarded(game, "lights"):
            return _paint(scene, _lights_in(own), now_ms)
    # The default lights still call the game's tabletop, and use what it has returned.
    with plugins.guarded(game, "game"):
        return _paint(scene, _DEFAULT_LIGHTS, now_ms)
    return Canvas().frame()


@lru_cache(maxsize=1)
def _covered(scene: Scene) -> frozenset[int]:
    spots = scene.game.tabletop.spots
    # In a large cell a piece covers only the square where it is sensed.
    whole = () if scene.grid.cell_size > 1 else scene.real_pieces
    real = (square for each in whole for square in spots[each.spot])
    return frozenset(indices((*real, *scene.standing)))


@lru_cache(maxsize=1)
def _facing(scene: Scene) -> int:
    """Returns the turn towards the seat addressed. What a bot does is shown to the next person to play."""
    if not scene.faces_player or scene.public is None:
        return 0
    seats, addressed = list(scene.seats), scene.peeker or scene.prompt.seat or next(iter(scene.places), None)
    first = seats.index(addressed) if addressed in seats else 0
    reader = next((seat for seat in seats[first:] + seats[:first] if not scene.is_bot(seat)), None)
    if reader and scene.grid.bottom:
        return 0 if reader == scene.grid.bottom else 2
    return _FACING.get(reader or "", 0)


def _timeline(scene: Scene, lights: GameLights) -> Timeline:
    return _plan(scene, tuple(lights.SHOWS.items()), lights.dot)


@lru_cache(maxsize=1)
def _plan(scene: Scene, by_event: tuple[tuple[str, Show], ...], dot: pieces.DotOf) -> Timeline:
    return shows.timeline(scene, dict(by_event), pieces.flights(scene, dot))


@lru_cache(maxsize=1)
def _choices(scene: Scene) -> tuple[frozenset[int], frozenset[int]]:
    """Returns the squares that a person is choosing among or moving from, and those that are whole spots."""
    prompt, spots = scene.prompt, scene.game.tabletop.spots
    # Once a piece from the box is down, the question is about that piece alone.
    is_placed = prompt.code == "question" and not any(offer.lift for offer in scene.offers)
    if prompt.code not in _AT_PLAY or is_placed or scene.is_bot(scene.public.turn):
        return frozenset(), frozenset()
    chosen = {spots[piece.spot] for offer in scene.offers for piece in (offer.lift, offer.drop) if piece}
    every, single = (s for each in chosen for s in each), (each[0] for each in chosen if len(each) == 1)
    return frozenset(indices(every)), frozenset(indices(single))


def _paint(scene: Scene, lights: GameLights, now: int) -> bytes:
    canvas = Canvas(_covered(scene), scene.game.name, _facing(scene))
    canvas.has_large_cells = scene.grid.cell_size > 1
    if scene.rest == "asleep":
        screens.asleep(canvas, now)
        return canvas.frame()
    if screens.claim_code(canvas, scene, now):
        return canvas.frame()
    canvas.labels = lights.labels(scene)
    if scene.prompt.code in ("outage", "storage"):
        _paint_trouble(canvas, scene, lights, now)
    else:
        _paint_prompt(canvas, scene, lights, now)
    if notice := prompts.notice_sign(scene, now):
        # One picture on another would spoil both. With no room on the game, it takes the whole board too.
        is_on_game = scene.public is not None and scene.prompt.code != "over" and not _lit_menu(scene)
        if not (is_on_game and signs.show(canvas, notice, now)):
            canvas = Canvas(canvas.covered, canvas.game, canvas.facing)
            signs.show(canvas, notice, now)
    if scene.refused_at is not None and 0 <= now - scene.refused_at < _REFUSAL_MS:
        canvas.fill(EDGE, ALARM)
    return canvas.frame()


def _lit_menu(scene: Scene) -> Menu | None:
    menu = scene.secret_menu.menu if scene.secret_menu else scene.prompt.menu
    return menu if menu and menu.cursor is not None else None


@lru_cache(maxsize=1)
def _untroubled(scene: Scene) -> Scene:
    return replace(scene, prompt=changed(scene.prompt, code=scene.waiting))


def _paint_trouble(canvas: Canvas, scene: Scene, lights: GameLights, now: int) -> None:
    """Shows an outage or a failure to save. The buttons work in an outage, so the game takes its turns."""
    prompt = scene.prompt
    is_in_use = bool(_lit_menu(scene) or scene.scoreboard or scene.peeker)
    is_games_turn = prompt.code == "outage" and not blink(now - scene.prompt_at, 9600, 0.125)
    is_rolling = bool(_timeline(scene, lights).playing(now))
    if is_in_use or is_games_turn or is_rolling:
        _paint_prompt(canvas, _untroubled(scene), lights, now)
        edge = [square for square in EDGE[::2] if square not in canvas.needed | canvas.signed]
        canvas.fill(() if is_in_use else edge, dim(ORANGE, 0.5))
    else:
        canvas.fill(EDGE, dim(ORANGE, breathe(now, 2400, 0.3) * 0.7))
        signs.show_word(canvas, prompt.code, ORANGE)


def _paint_prompt(canvas: Canvas, scene: Scene, lights: GameLights, now: int) -> None:
    prompt = scene.prompt
    elapsed = max(0, now - scene.prompt_at)
    if prompt.code == "address":
        screens.address(canvas, prompt.detail, elapsed)
    elif prompt.code == "password":
        screens.reset_code(canvas, scene.reset_code, elapsed)
    elif prompt.code in ("off", "still_on"):
        is_crossed_out = prompt.code == "still_on" and not blink(elapsed, 1500)
        signs.show_word(canvas, "no" if is_crossed_out else "power", WHITE)
    elif scene.peek is not None:
        canvas.shining.update(pieces.shining(scene, lights.dot))
        lights.peek(canvas, scene, max(0, now - scene.peek_at))
    elif scene.peeker:
        screens.peek_warning(canvas, scene, scene.peeker, elapsed if prompt.code == "peek" else 0)
    elif scene.scoreboard and scene.public is not None:
        lights.scoreboard(canvas, scene, now)
    elif prompt.code == "die" and prompt.menu and len(prompt.menu.options) == len(DIE_FIELDS):
        screens.die_faces(canvas, scene, elapsed)
        if prompt.fixes:
            marks.guide(canvas, prompt.fixes, now, mistake=False)
    elif menu := _lit_menu(scene):
        _paint_menu(canvas, scene, lights, menu, now)
    elif scene.public is None:
        lights.board(canvas, lobby.opening(scene), now)
        lobby.paint(canvas, scene, now)
    elif prompt.code == "over":
        _paint_result(canvas, scene, lights, now)
    else:
        _paint_play(canvas, scene, lights, now)


def _paint_menu(canvas: Canvas, scene: Scene, lights: GameLights, menu: Menu, now: int) -> None:
    since = scene.secret_menu.at if scene.secret_menu else scene.prompt_at
    cursor, elapsed = menu.cursor or 0, max(0, now - since)
    word = menu.options[cursor]
    if scene.prompt.seating and take_turns(elapsed, 2, signs.SIGN_MS):
        return screens.seats(canvas, scene.prompt.seating)
    is_answer = any(answer.word == word for answer in scene.prompt.answers)
    if not (is_answer or prompts.fits_on_the_game(canvas, scene, menu, word)):
        return screens.menu_word(canvas, scene, menu, cursor, elapsed)
    if scene.public is not None:
        _paint_game(canvas, scene, lights, now)
    return prompts.show_choice(canvas, scene, menu, word, elapsed)


def _paint_game(
    canvas: Canvas,
    scene: Scene,
    lights: GameLights,
    now: int,
    flying: tuple[pieces.Flight, ...] = (),
    show: Playing | None = None,
) -> None:
    """Paints the game's board, whose turn it is, and the pieces of light that have landed."""
    scene = moves.narrowed(scene)
    landed, code = pieces.without(scene, flying), scene.prompt.code
    chosen_among, canvas.offered = _choices(scene)
    canvas.needed.update(chosen_among)
    canvas.reserved.update([colour_of(scene.public.turn)] if chosen_among else ())
    if scene.light_pieces:
        canvas.dots = pieces.dots(landed, lights.dot)
        canvas.shining.update(pieces.shining(landed, lights.dot))
    lights.board(canvas, landed, now)
    pieces.clear_landing_places(canvas, flying)
    if scene.masked and blink(now, 3000, 0.12):
        canvas.fill(indices(scene.masked), dim(ORANGE, 0.6))
    if code in _AT_PLAY:
        _focus_on(canvas, scene, scene.public.turn, flying)
        lights.turn(canvas, landed, now, show)
        if code != "bot" and (routes := moves.routes(scene)):
            marks.routes(canvas, routes, moves.target_colour(scene), now)
    elif code == "fix":
        canvas.fade(0.5)
    if scene.light_pieces:
        lights.pieces(canvas, pieces.light_only(landed), now)


def _focus_on(canvas: Canvas, scene: Scene, seat: str | None, flying: Sequence[pieces.Flight]) -> None:
    canvas.focus, canvas.is_for_bot = pieces.square_of(scene, seat, flying), scene.is_bot(seat)


def _paint_play(canvas: Canvas, scene: Scene, lights: GameLights, now: int) -> None:
    prompt, timeline = scene.prompt, _timeline(scene, lights)
    flying = timeline.flying(scene, now)
    # A mistake or a question cannot wait for an animation to end.
    running = [] if prompt.code in ("fix", "question") else timeline.playing(now)
    _paint_game(canvas, scene, lights, now, flying, running[-1] if running else None)
    if prompt.fixes:
        marks.guide(canvas, prompt.fixes, now, mistake=prompt.code != "carry")
    if prompt.countdown is not None and prompt.countdown.squares:
        since = now - (scene.prompt_at if scene.countdown_from is None else scene.countdown_from)
        left = 1 - since / max(1, prompt.countdown.ms)
        marks.countdown(canvas, indices(prompt.countdown.squares), colour_of(prompt.seat), left)
    else:
        for each in running:
            _focus_on(canvas, scene, shows.seat_in(each.args), flying)
            each.show.draw(canvas, each.args, each.elapsed)
    canvas.is_for_bot = False
    # The prompt's own signs begin once the news has been seen.
    since = scene.prompt_at if prompt.answers or prompt.code == "fix" else timeline.signs_end
    if now >= since and not prompts.notice_sign(scene, now):
        prompts.show_wait(canvas, scene, now - since)
    pieces.draw_flights(canvas, flying, now)


def _paint_result(canvas: Canvas, scene: Scene, lights: GameLights, now: int) -> None:
    """Lets the winning piece land, and then shows the pages of the result."""
    timeline = _timeline(scene, lights)
    elapsed, flying = now - timeline.landed_at, timeline.flying(scene, now)
    page, into = result.page_at(scene, max(0, elapsed))
    if elapsed < 0 or page in result.ON_THE_GAME:
        _paint_game(canvas, scene, lights, now, flying)
        pieces.draw_flights(canvas, flying, now)
    if page == "scores":
        lights.scoreboard(canvas, scene, now)
    elif elapsed >= 0:
        result.paint(canvas, scene, page, into)
