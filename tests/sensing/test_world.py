import struct
from random import Random
from statistics import pstdev

import pytest

from engine.squares import INDEX, mask_of
from hw_sim import FAULTS, HABITS, Piece, SimulatorError, World
from hw_sim.geometry import PITCH_MM, Disc
from hw_sim.hall import COUNTS_PER_MT
from hw_sim.magnets import field
from tests.sensing.probe import BLOCK, KINDS, PAWN, Probe

PLACES = [(0, 0), (6, 0), (10, 0), (20, 0), (30, 0), (0, 3), (0, PITCH_MM)]


def millitesla(world):
    return [word / COUNTS_PER_MT for word in struct.unpack("<256H", world.scan())]


@pytest.mark.parametrize(
    ("disc", "by_magpylib"),
    [
        (Disc(6, 2), [57, 7.4, 3.0, 0.7, 0.2, 32, -0.3]),
        (Disc(8, 3), [97, 16, 7.1, 1.7, 0.6, 67, -0.8]),
        (Disc(10, 3), [113, 23, 11, 2.6, 1.0, 90, -1.3]),
    ],
)
def test_fields_agree_with_an_independent_solver(disc, by_magpylib):
    assert [field(disc, *place) for place in PLACES] == pytest.approx(by_magpylib, rel=0.04, abs=0.05)


@pytest.mark.parametrize(
    ("pile", "low", "high"), [([BLOCK], 3.6, 7.9), ([BLOCK, PAWN], 12, 18), ([PAWN], 37, 51)]
)
def test_each_pile_gives_its_range_of_field(pile, low, high):
    world = Probe("hall").world
    squares = [f"{column}{row}" for column in "BEHKN" for row in (2, 5, 8, 11, 14)]
    empty = millitesla(world)
    world.arrange((square, piece) for square in squares for piece in pile)
    loaded = millitesla(world)
    signals = [loaded[INDEX[square]] - empty[INDEX[square]] for square in squares]
    assert low < min(signals) < max(signals) - 1 and max(signals) < high


def test_hall_sensors_have_offsets_noise_neighbours_and_drift():
    probe = Probe("hall")

    def mean_of(square):
        return sum(millitesla(probe.world)[INDEX[square]] for _ in range(50)) / 50

    assert pstdev(millitesla(probe.world)) > 3
    assert 0.07 < pstdev(millitesla(probe.world)[0] for _ in range(200)) < 0.13
    alone = mean_of("E5")
    probe.world.drop("D5", PAWN, ms=0, off_centre=0)
    assert mean_of("E5") - alone == pytest.approx(-0.43, abs=0.12)
    cold = mean_of("P16")
    probe.now += 3_600_000
    assert 1.0 < mean_of("P16") - cold < 2.0


def test_a_reed_cannot_see_a_pawn_on_a_block():
    probe = Probe("reed")
    probe.world.arrange([("B2", BLOCK)])
    probe.wait(200)
    probe.world.drop("B2", PAWN)
    assert probe.wait(500) == 0


def test_a_chattering_reed_flips_for_up_to_30_ms():
    probe = Probe("reed", "chatter on")
    last_wrong = []
    for _ in range(40):
        probe.world.drop("A1", PAWN, ms=0)
        wrong = [-1]
        for ms in range(60):
            wrong += [ms] * (probe.world.scan() != 1)
            probe.now += 1
        last_wrong.append(wrong[-1])
        probe.world.arrange([])
        probe.wait(100)
    assert 20 < max(last_wrong) < 30


def test_without_diodes_three_corners_show_a_fourth():
    probe = Probe("reed", "ghost on")
    probe.world.arrange((square, PAWN) for square in ("B2", "F2", "B9", "P16"))
    probe.wait(100)
    assert probe.world.contacts() == mask_of(["B2", "F2", "B9", "P16"])
    assert probe.world.scan() == mask_of(["B2", "F2", "B9", "F9", "P16"])


@pytest.mark.parametrize(("how", "sensor"), [("rotated", 1 + 13 * 16), ("mirrored", 29), ("zigzag", 29)])
def test_wiring_moves_a_square_to_another_sensor(how, sensor):
    probe = Probe("reed", f"wiring sensors {how}")
    probe.world.arrange([("C2", PAWN)])
    probe.wait(100)
    assert probe.world.scan() == 1 << sensor


@pytest.mark.parametrize(("fault", "read_as"), [("cross rows 9 10", "B10"), ("cross columns B D", "D9")])
def test_crossed_wires_swap_squares_until_they_are_put_back(fault, read_as):
    probe = Probe("reed")
    probe.world.arrange([("B9", PAWN), ("P16", PAWN)])
    for square, listed in ((read_as, [fault]), ("B9", [])):
        probe.world.inject(fault.lower())
        probe.wait(200)
        assert (probe.pawns, probe.world.faults()) == ({square, "P16"}, listed)


def test_a_crossing_is_undone_in_either_order_and_past_one_of_the_other_wires():
    world = World("reed")
    for fault in ("cross rows 9 10", "cross columns B D", "cross rows 10 9"):
        world.inject(fault)
    assert world.faults() == ["cross columns B D"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_gives_the_same_scans(kind):
    def scans(seed):
        probe = Probe(kind, "noise on", seed=seed)
        probe.world.drop("C3", PAWN)
        return [probe.world.scan() for _ in range(30)]

    assert scans(5) == scans(5) != scans(6)


def test_a_sleeve_moves_five_pieces_to_free_squares():
    world = World("reed", 1)
    before = {
        square: [Piece("block", str(n))] for n, square in enumerate(["C3", "C4", "D3", "E5", "B6", "P16"])
    }
    world.arrange((square, pile[0]) for square, pile in before.items())
    world.inject("sweep C3")
    after = world.pieces()
    assert before.keys() & after.keys() == {"P16"}
    assert sorted(after.values()) == sorted(before.values())


@pytest.mark.parametrize("name", FAULTS)
def test_every_fault_can_be_injected_from_its_description(name):
    fault = FAULTS[name]
    world = World(fault.kinds[0], 1)
    world.arrange([("D4", BLOCK), ("D4", PAWN)])
    examples = {"SQUARE": ["d4"], "MS": ["100"], "WIRE": ["9", "10"]}
    words = [examples.get(word, word.split("|")).pop(0) for word in fault.parameters]
    changes = world.changes
    world.inject("  ".join([name.upper(), *words]))
    assert world.changes > changes


def test_lasting_faults_are_listed_until_they_end():
    world = World("hall", 1)
    faults = ["stuck D4 off", "flicker E5", "drift on", "wiring leds mirrored", "unplug"]
    for fault in faults:
        world.inject(fault)
    assert world.faults() == faults
    for cure in ["heal D4", "heal E5", "drift off", "replug"]:
        world.inject(cure)
    assert (world.faults(), world.replugs) == (["wiring leds mirrored"], 1)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("", "no fault"),
        ("melt D4", "choose from stuck"),
        ("stuck D4", "write `stuck SQUARE on|off`"),
        ("stuck Z4 on", "A1 to P16"),
        ("stuck D4 maybe", "does not take 'maybe'"),
        ("weak D4 -5", "not a time"),
        ("weak D4 100", "no piece on D4"),
        ("cling D4", "No pawn stands on a block"),
        ("cross rows 9 9", "two different rows, from 1 to 16"),
        ("cross rows 9 17", "two different rows"),
        ("cross columns 2 4", "from A to P"),
        ("unplug", "needs hall sensors"),
    ],
)
def test_a_bad_fault_says_why_and_changes_nothing(fault, message):
    world = World("reed", 1)
    with pytest.raises(SimulatorError) as error:
        world.inject(fault)
    assert message in str(error.value)
    assert world.changes == 0


@pytest.mark.parametrize("habit", HABITS)
def test_each_habit_ends_with_the_pawn_on_its_square(habit):
    rival = Piece("pawn", "blue")
    for seed in range(30):
        world = World("reed", seed)
        world.arrange([("A1", PAWN), ("C1", rival)])
        list(HABITS[habit](world, ["A1", "B1", "C1", "D1"], Random(seed)))
        assert (world.pieces(), world.hand) == ({"C1": [rival], "D1": [PAWN]}, [])
