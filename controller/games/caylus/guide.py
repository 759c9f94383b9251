"""Which rules of Caylus are due for a player. Only the public view is read, and never a hand."""

from collections.abc import Iterator

from engine.caylus.rules import Rules
from engine.caylus.views import CaylusPublic
from engine.protocol import Seat

_FIRST_ROUNDS = 3
"""After these, the round's rules have been met in play. So a restart does not bring them back."""
_AFTER_THE_ACTIONS = ("provost", "buildings", "castle")


def rules_due(rules: Rules, public: CaylusPublic, seat: Seat) -> Iterator[str]:
    """Yields the rules that may matter at the seat's present or next decision, the most pressing first."""
    player, is_late_in_round = public.players[seat], public.phase in _AFTER_THE_ACTIONS
    has_worker_out = any(building.worker == seat for building in public.road)
    has_passed = seat in public.passed or is_late_in_round
    if public.round <= _FIRST_ROUNDS:
        yield from ("turn", "worker", "build", "cards", "pass", "owner")
        if has_worker_out or has_passed or public.round > 1:
            yield "payout"
            yield from ["provost"] if rules.advanced else []
            yield from ("castle", "income")
    if player.gold or (public.round <= _FIRST_ROUNDS and (has_passed or public.round > 1)):
        yield from ("gold", "prestige_advanced" if rules.advanced else "prestige")
    effects = (rules.cards[building.card].primary for building in public.road if building.kind == "building")
    if any(effect and effect.effect == "convert" for effect in effects):
        yield "residence"
    if not public.castle.dungeon:
        yield "end"
