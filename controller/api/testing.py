"""For a game's tests: plays actions on the bench as a person would."""

from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine.squares import Square
from engine.tabletop import Change, Offer, Piece
from hw_sim import Piece as Carried

__all__ = ["Bench", "offers", "play_by_hand"]

_CARRY_MS = 300
_LONGEST_WAIT_MS = 10_000


def offers(bench: Bench) -> list[Offer]:
    """Returns what the seat to decide can do at the board, or the faces of a real die that is awaited."""
    legal = bench.match.state.actions()
    return [offer for offer in bench.table.scene().offers if offer.action in legal]


def play_by_hand(bench: Bench, action: str) -> None:
    """Makes the action as a careful person would: with pieces if it puts one down, and else with buttons.

    Afterwards it moves any pieces that the lights ask for, and hands the turn over if it has drawn a secret.
    Raises `AssertionError` if the board does not record that very action.
    """
    offer = next((offer for offer in offers(bench) if offer.action == action), None)
    if offer is None:
        raise AssertionError(f"`{action}` is not among {[offer.action for offer in offers(bench)]}.")
    before, player = bench.match.length, Player(bench)
    if by_hand := next((each for each in bench.table.scene().hand_offers if each.action == action), None):
        _carry_all(bench, by_hand)
    else:
        player.choose(*offer.path)
    bench.wait(_LONGEST_WAIT_MS, lambda: bench.match.length > before)
    # A reed cannot see a pawn on a block, so the board may have to be told.
    if bench.match.length == before and any(answer.word == action for answer in bench.table.prompt.answers):
        player.choose(action)
    if (recorded := bench.match.actions()[before : before + 1]) != [action]:
        raise AssertionError(f"`{action}` was recorded as {recorded}. The board shows {bench.table.prompt}.")
    player.follow_lights()


def _carry_all(bench: Bench, offer: Offer) -> None:
    """Moves an offer's pieces: captured ones first, and a block beneath while the main one is lifted."""
    spots = {piece.spot for piece in (offer.lift, offer.drop) if piece}
    beneath = [c for c in offer.also if c.drop and c.drop.kind == "block" and c.drop.spot in spots]
    others = [change for change in offer.also if change not in beneath]
    # A pawn comes off before the block that it stands on.
    others.sort(key=lambda change: change.lift is not None and change.lift.kind == "block")
    for change in (*others, Change(lift=offer.lift), *beneath, Change(drop=offer.drop)):
        _carry(bench, change)


def _carry(bench: Bench, change: Change) -> None:
    world = bench.world
    if lift := change.lift:
        world.lift(next(s for s in _squares(bench, lift) if Carried(lift.kind, lift.label) in world.at(s)))
        world.put_away()
        bench.wait(_CARRY_MS)
    if drop := change.drop:
        world.drop(min(_squares(bench, drop), key=lambda s: len(world.at(s))), Carried(drop.kind, drop.label))
        bench.wait(_CARRY_MS)


def _squares(bench: Bench, piece: Piece) -> tuple[Square, ...]:
    return bench.match.game.tabletop.spots[piece.spot]
