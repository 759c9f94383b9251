"""In any game, the pieces on the board and those of light together are the record's, whatever happens."""

from random import Random

import pytest

from controller.api.testing import offers, play_by_hand
from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine import new_game
from hw_sim import Piece

GAMES = [("ludo", {}), ("gomoku", {}), ("quartier", {}), ("quartier", {"setup": "quick"})]


def do_errands(bench):
    """Moves just the pieces that the record asks for, one by one."""
    world, spots = bench.world, bench.match.game.tabletop.spots
    for errand in bench.table.record.errands:
        piece = Piece(errand.kind, errand.label)
        if errand.source:
            square = next(square for square in spots[errand.source] if piece in world.at(square))
            above = [world.lift(square) for _ in range(len(world.at(square)) - world.at(square).index(piece))]
            bench.wait(200)
            world.put_away(piece)
            for other in above[:-1]:
                world.drop(square, other)
        if errand.target:
            world.drop(min(spots[errand.target], key=lambda square: len(world.at(square))), piece)
        bench.wait(200)
    bench.wait(500)
    Player(bench).follow_lights()


@pytest.mark.parametrize("kind", ["hall", "reed"])
@pytest.mark.parametrize(("name", "options"), GAMES)
def test_through_moves_take_backs_restarts_and_changes_of_seat(examples, kind, name, options, seed=1):
    game = new_game(name, 2, options)
    level = "random" if name == "gomoku" else "greedy"  # Its search would take most of the test's time.
    bench = Bench(kind, game, bots={"blue": level}, bot_pieces="light", seed=seed)
    player, rng = Player(bench), Random(seed)
    for _ in range(40):
        bench.wait(60_000, lambda: bench.table.prompt.code != "bot")
        bench.wait(1000, lambda: bench.table.prompt.fixes)
        is_bot = bench.table.record.seats["blue"].holder == "bot"
        assert not (is_bot and any(fix.label == "blue" and fix.target for fix in bench.table.prompt.fixes))
        do_errands(bench)
        if bench.table.prompt.code == "over":
            break
        scene, spots = bench.table.scene(), game.tabletop.spots
        spot_of = {square: spot for spot, squares in spots.items() for square in squares}
        standing = [(*each, spot_of[at]) for at, pieces in bench.world.pieces().items() for each in pieces]
        assert sorted(standing) == sorted(piece for piece in scene.pieces if piece not in scene.light_pieces)
        assert all((piece in scene.light_pieces) == is_bot for piece in scene.pieces if piece.label == "blue")
        match rng.randrange(14):
            case 0:
                bench.hold("back")
            case 1:
                bench.restart()
            case 2:
                bench.hold("ok")
                player.choose("seat", "blue", "person" if is_bot else level)
            case _ if bench.table.prompt.code == "decide":
                play_by_hand(bench, rng.choice(offers(bench)).action)
    assert bench.match.length > 10


def test_a_pawn_of_light_is_captured_by_landing_on_it(examples):
    bench = Bench("reed", new_game("ludo", 2), bots={"blue": "random"}, bot_pieces="light", seed=2)
    capture = None
    while capture is None:
        bench.wait(60_000, lambda: bench.table.prompt.code != "bot")
        do_errands(bench)
        capture = next((offer for offer in offers(bench) if offer.also), None)
        play_by_hand(bench, (capture or offers(bench)[0]).action)
    (victim,) = capture.also
    assert victim.lift not in bench.table.scene().pieces and not bench.table.wrong
    assert (victim.drop, victim.lift.spot) in [glide[:2] for glide in bench.table.scene().glides]
