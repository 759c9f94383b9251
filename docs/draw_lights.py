"""Draws the docs' pictures of the lights from the bench's own frames: python docs/draw_lights.py [FOLDER]"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from controller.config import Config
from controller.config.table import GameSettings
from controller.inputs import Button
from controller.simulator.bench import Bench
from controller.simulator.picture import draw_board
from controller.simulator.players import Player
from engine import new_game
from engine.quartier import game_from_position
from hw_sim import Piece

_FRAME_MS = 120
_TURN_SIZE, _SIGN_SIZE, _CAPTION_HEIGHT = 416, 234, 34
_SIGNS_IN_A_ROW = 4
_POSITION = {
    "pawns": {"red": "D5", "blue": "M10"},
    "blocks": {"B2": 2, "E2": 4, "H3": 6, "L5": 2, "D11": 3, "K13": 5},
    "ladders": {"red": 1},
}


def _race(config: Config | None = None) -> Bench:
    return Bench("hall", game_from_position(_POSITION), dice=[4], config=config)


def _picture(bench: Bench, size: int, caption: str) -> Image.Image:
    board = draw_board(bench.frame(), bench.config.lights.gamma, bench.world.pieces())
    picture = Image.new("RGB", (size, size + _CAPTION_HEIGHT), board.getpixel((0, 0)))
    picture.paste(board.resize((size, size), Image.Resampling.BOX))
    middle = (size / 2, size + _CAPTION_HEIGHT / 3)
    ImageDraw.Draw(picture).text(middle, caption, "white", ImageFont.load_default(15), anchor="mm")
    return picture


def turn() -> Iterator[Image.Image]:
    game = game_from_position(_POSITION)
    bench = Bench("hall", game, dice=[4, 5], bots={"blue": "greedy"}, bot_pieces="light")
    steps: list[tuple[str, Callable[[], object], int]] = [
        ("Red is to play, and presses OK", lambda: None, 1500),
        ("A 4: the squares in reach light up", lambda: bench.press("ok"), 3000),
        ("Red moves the pawn", lambda: bench.world.lift("D5"), 900),
        ("The ring drains, and the move counts", lambda: bench.world.drop("D6"), 2100),
        ("The blue bot rolls, and its pawn of light glides", lambda: None, 5300),
    ]
    for caption, step, ms in steps:
        step()
        for _ in range(ms // _FRAME_MS):
            bench.wait(_FRAME_MS)
            yield _picture(bench, _TURN_SIZE, caption)
    if [timed.action for timed in bench.actions][:3] != ["roll", "move D6", "roll"]:
        raise SystemExit("The turn was not played as its captions say.")


def signs() -> Iterator[Image.Image]:
    def after(bench: Bench, ms: int, caption: str) -> Image.Image:
        bench.wait(ms)
        return _picture(bench, _SIGN_SIZE, caption)

    yield after(Bench(), 3000, "OK starts the game")
    bench = Bench()
    Player(bench).choose("quick")
    Player(bench).follow_lights()
    bench.wait(20_000, lambda: bench.table.scene().look)
    yield after(bench, 4230, "Hold Next to see your mission")
    bench.post(Button("next", True))
    yield after(bench, 400, "Whose secrets are coming")
    bench = Bench("hall", new_game("quartier", 2))
    bench.world.drop("O15", Piece("block", "6"))
    yield after(bench, 600, "OK takes a height of 6")
    bench = _race()
    bench.press("ok")
    yield after(bench, 1500, "A 4, and the squares in reach")
    bench.press("next")
    yield after(bench, 0, "OK stays put")
    bench = _race()
    bench.move("D5", "J1")
    yield after(bench, 1300, "Put the red pawn back")
    at_the_door = {**_POSITION, "pawns": {"red": "H7", "green": "D11", "blue": "M10"}, "found": ["red"]}
    winner = Bench("hall", game_from_position(at_the_door), dice=[6])
    yield after(winner, 0, "The door needs a 6")
    bench = _race(Config(game=GameSettings(real_die=True)))
    bench.press("ok")
    yield after(bench, 0, "Enter what your die shows")
    bench = Bench()
    Player(bench).choose("players")
    bench.press("next")
    bench.press("next")
    yield after(bench, 0, "A menu, on its present value")
    for action in ("roll", "move H8"):
        Player(winner).play(action)
    yield after(winner, 5500, "The order of finishing")
    yield after(winner, 3000, "The evening's score")


def main(folder: Path) -> None:
    frames = list(turn())
    colours = Image.new("RGB", (_TURN_SIZE, 8 * frames[0].height))
    for number in range(8):
        colours.paste(frames[number * len(frames) // 8], (0, number * frames[0].height))
    # One palette for all the frames lets the file hold only what changes.
    palette = colours.quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(folder / "turn.gif", save_all=True, append_images=rest, duration=_FRAME_MS, loop=0)

    pictures = list(signs())
    width, height = pictures[0].size
    sheet = Image.new("RGB", (_SIGNS_IN_A_ROW * width, len(pictures) // _SIGNS_IN_A_ROW * height))
    for number, picture in enumerate(pictures):
        row, column = divmod(number, _SIGNS_IN_A_ROW)
        sheet.paste(picture, (column * width, row * height))
    sheet.save(folder / "signs.png", optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "images")
