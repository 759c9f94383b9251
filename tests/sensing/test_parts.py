"""Magnets, blocks and reeds: the guide's parts work, and those that it first listed are seen to fail."""

from random import Random

import pytest

from controller.inputs import Scan
from engine.squares import NAMES, mask_of
from hw_sim import PARTS, SimulatorError, World, margins
from hw_sim.geometry import Disc, Parts, Reed
from hw_sim.magnets import along_reed, pull_grams
from tests.sensing.probe import BLOCK, PAWN, Probe

CLINGS = "A block stays down when its pawn is lifted"
FIRST_REED = Reed(aside=4, degrees=90, closes_mt=(1.0, 2.0))


def first_list(block_magnet, reed=FIRST_REED, grade="N35"):
    """Version 0.1 asked for plain 6 mm blocks, 10 mm magnets in the pawns, and no grade."""
    return Parts(Disc(10, 1, grade), Disc(block_magnet, 1, grade), 6, reed=reed)


class Board:
    def __init__(self, parts, seed=1):
        self.now = 0
        self.world = World("reed" if parts.reed else "hall", seed, lambda: self.now, parts=parts)

    def settled(self):
        for _ in range(2):
            self.now += 100
            raw = self.world.scan()
        return raw


@pytest.mark.parametrize(("diameter", "millitesla", "grams"), [(2, 0.5, 2.8), (4, 2.0, 11), (6, 4.4, 23)])
def test_the_field_along_a_reed_and_the_pull_agree_with_magpylib(diameter, millitesla, grams):
    assert along_reed(Disc(diameter, 1), FIRST_REED, 0, 0, 0) == pytest.approx(millitesla, rel=0.11)
    assert pull_grams(Disc(10, 1), Disc(diameter, 1), 6) == pytest.approx(grams, rel=0.03)


@pytest.mark.parametrize("kind", PARTS)
def test_the_guides_parts_pass(kind):
    assert [margin for margin in margins(PARTS[kind]) if not margin.passes] == []


@pytest.mark.parametrize("diameter", [2, 3, 4, 5, 6, 8])
def test_no_block_magnet_suits_the_first_reed_board(diameter):
    failed = {margin.what for margin in margins(first_list(diameter)) if not margin.passes}
    assert CLINGS in failed and "Neighbours close no reed" in failed


def test_with_the_first_list_a_small_magnet_closes_no_reed():
    board = Board(first_list(2))
    board.world.arrange((square, BLOCK) for square in NAMES[::3])
    assert board.settled().bit_count() <= 2


def test_with_the_first_list_a_pawn_opens_the_reed_of_the_block_beside_it():
    board = Board(first_list(4))
    blocks = [f"{column}{row}" for column in "BEHKN" for row in (2, 5, 8, 11, 14)]
    for square in blocks:
        board.world.drop(square, BLOCK, off_centre=0)
    alone = board.settled() & mask_of(blocks)
    for square in blocks:
        board.world.drop(f"{square[0]}{int(square[1:]) + 1}", PAWN)
    assert (board.settled() & mask_of(blocks)).bit_count() < alone.bit_count() == len(blocks)


@pytest.mark.parametrize(
    ("parts", "hand"),
    [
        (first_list(4), [BLOCK, PAWN]),
        (first_list(2, reed=None, grade="N52"), [BLOCK, PAWN]),
        (PARTS["reed"], [PAWN]),
        (PARTS["hall"], [PAWN]),
    ],
)
def test_a_block_lighter_than_the_pull_comes_up_with_its_pawn(parts, hand):
    world = Board(parts).world
    world.arrange([("D4", BLOCK), ("D4", PAWN)])
    assert (world.lift("D4"), world.hand) == (PAWN, hand)


@pytest.mark.parametrize("seed", range(5))
def test_reeds_follow_a_crowd_of_pieces_put_down_up_to_3_mm_off_centre(seed):
    board, rng = Board(PARTS["reed"], seed), Random(seed)
    world = board.world
    for square in rng.choices(NAMES, k=1200):
        pile = world.at(square)
        if PAWN in pile or (pile and rng.random() < 0.5):
            world.lift(square)
        else:
            world.drop(square, PAWN if pile else rng.choice([PAWN, BLOCK]), off_centre=rng.uniform(0, 3))
        assert board.settled() == mask_of(world.pieces())


def test_a_hall_board_with_the_first_parts_is_read_with_the_same_calibration():
    probe, board = Probe("hall"), Board(first_list(2, reed=None))
    board.world.arrange([("B2", BLOCK), ("C2", BLOCK), ("C2", PAWN), ("D2", PAWN)])
    for now in range(0, 200, 20):
        probe.sensors.feed(Scan(board.world.scan()), now)
    assert (probe.blocks, probe.pawns) == ({"B2", "C2"}, {"C2", "D2"})


def test_parts_of_the_other_kind_are_refused():
    with pytest.raises(SimulatorError, match="not a hall board's"):
        World("hall", parts=PARTS["reed"])
