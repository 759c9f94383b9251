"""Which rules bear on a person's decision, for `benchmarks.lessons`.

It reads the decision's legal actions and the position, and nothing of the guides.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from engine.caylus.views import CaylusView
from engine.quartier.rules.city import DOORSTEPS
from engine.quartier.views import View
from engine.squares import mask_of


def _in_the_race(game: Any, view: View) -> Iterator[str]:
    public, verbs = view.public, {action.split()[0] for action in view.actions}
    me = public.players[public.turn or ""]
    ends = {*public.moves, *public.ladder_moves} if public.phase == "move" else set()
    bears = {
        "story": True,
        "blocks": "block" in verbs,
        "roll": "roll" in verbs,
        "mission": bool(ends),
        "points": bool(ends),
        "parity": bool(ends),
        "ladders": bool(ends and public.ladder_moves),
        "mystery": bool(mask_of(ends) & game.city.mysteries),
        "key": not me.found and view.private.key in ends,
        "staying": "stay" in verbs and not public.moves and not public.door_shut,
        "must_leave": bool(ends) and "stay" not in verbs,
        "answer": public.phase == "answer",
        "kept_card": "play" in verbs and public.phase != "aim",
        "zipline": "zipline" in verbs,
        "riding": "zipline" in verbs or any(ends & {*line} for line in public.ziplines),
        "door": bool(me.found and mask_of(ends) & DOORSTEPS),
    }
    return (rule for rule, does in bears.items() if does)


def _in_caylus(game: Any, view: CaylusView) -> Iterator[str]:
    public, verbs = view.public, {action.split()[0] for action in view.actions}
    seat, is_acting = public.turn or "", public.phase == "actions"
    has_worker_out = any(building.worker == seat for building in public.road)
    bears = {
        "story": is_acting,
        "turn": is_acting,
        "worker": "worker" in verbs,
        "build": "build" in verbs,
        "cards": "draw" in verbs,
        "pass": is_acting and not public.passed,
        "payout": has_worker_out and not is_acting,
        "provost": "provost" in verbs,
        "castle": "batch" in verbs,
        "income": public.round > 1,
        "owner": public.secondary
        or any(f"worker {n}" in view.actions and card.owner for n, card in enumerate(public.road, 1)),
        "gold": any("G" in action for action in view.actions if action.startswith(("build", "batch"))),
        "prestige": "prestige" in verbs,
        "residence": "convert" in verbs,
        "end": not (public.castle.dungeon or public.castle.walls),
    }
    return (rule for rule, does in bears.items() if does)


RULES_MET: Mapping[str, Callable[[Any, Any], Iterator[str]]] = {
    "quartier": _in_the_race,
    "caylus": _in_caylus,
}


def phrases_of(game: Any, rule: str) -> Sequence[str]:
    """Returns the keys of the phrases that tell a rule. Any one of them will do."""
    if rule == "door":
        return ["speech.door.ahead"]
    if rule == "must_leave":
        return ["speech.lesson.must_leave", "speech.decide.must_leave"]
    return [f"speech.lesson.{rule}{'_advanced' * (rule == 'prestige' and game.rules.advanced)}"]
