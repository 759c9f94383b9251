"""For a game's tests: plays actions on the bench as a person would."""

from controller.simulator.bench import Bench
from controller.simulator.players import Player
from engine.tabletop import Change, Offer

__all__ = ["Bench", "offers", "play_by_hand"]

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
        for step in _steps(by_hand):
            player.change(step)
    else:
        player.choose(*offer.path)
    bench.wait(_LONGEST_WAIT_MS, lambda: bench.match.length > before)
    # No sensor can see which rank was chosen, nor a reed a pawn on a block, so the board may have to be told.
    if bench.match.length == before and any(answer.word == action for answer in bench.table.prompt.answers):
        player.choose(action)
    if (recorded := bench.match.actions()[before : before + 1]) != [action]:
        raise AssertionError(f"`{action}` was recorded as {recorded}. The board shows {bench.table.prompt}.")
    player.follow_lights()


def _steps(offer: Offer) -> list[Change]:
    """Returns what a hand does, in order. The other pieces move while the main one is lifted."""
    assert offer.drop
    spots = {piece.spot for piece in (offer.lift, offer.drop) if piece}
    beneath = [c for c in offer.also if c.drop and c.drop.kind == "block" and c.drop.spot in spots]
    others = [change for change in offer.also if change not in beneath]
    # A pawn comes off before the block that it stands on.
    others.sort(key=lambda change: change.lift is not None and change.lift.kind == "block")
    stops = [offer.drop._replace(spot=spot) for spot in offer.route]
    hops = [step for stop in stops for step in (Change(drop=stop), Change(lift=stop))]
    return [Change(lift=offer.lift), *others, *beneath, *hops, Change(drop=offer.drop)]
