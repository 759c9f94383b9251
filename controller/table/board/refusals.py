"""Why a piece cannot be where it has been put, for the voice to say and the pages to show."""

from controller.payloads import Prompt, Refusal
from controller.table.board.taps import may_tap
from controller.table.situation import Situation
from engine import plugins
from engine.protocol import SEATS


def why_misplaced(prompt: Prompt, situation: Situation) -> Refusal | None:
    """Returns the reason for the prompt's first fix, unless nobody can have meant that piece as a move."""
    position, fixes, has_errands = situation.playing, prompt.fixes, bool(situation.record.errands)
    is_mistake = prompt.code == "fix" or not has_errands
    is_tap = may_tap(situation) and not any(fix.target for fix in fixes)
    if position is None or not fixes or not is_mistake or is_tap:
        return None
    fix, turn = fixes[0], position.public.turn
    if has_errands:
        return Refusal("wrong.place") if fix.source and fix.target else None
    if len(fixes) > 2:
        return Refusal("wrong.several")
    if not fix.source or turn is None:
        return None
    if fix.label in SEATS and fix.label != turn:
        return Refusal("wrong.turn", {"seat": turn})
    drops = [offer.drop for offer in position.offers if offer.drop]
    ending_there = [
        o for o in position.offers if o.drop and fix.source[0] in situation.sight.squares(o.drop.spot)
    ]
    is_other_sort = fix.label != turn and not any(fix.kind in (None, drop.kind) for drop in drops)
    if ending_there or is_other_sort:
        # The game can explain only a square, and here it is the piece that is wrong.
        homes = {offer.lift.spot if offer.lift else None for offer in ending_there}
        is_other_piece = fix.target and not homes & {None, *fix.target, *position.reserves}
        return Refusal("wrong.place") if is_other_piece and fix.label == turn else None
    if not plugins.failure_of(situation.record.game, "explanations"):
        with plugins.guarded(situation.record.game, "explanations"):
            code, args = position.tabletop.explain(position.public, fix.source[0])
            return Refusal(f"reason.{code}", args)
    return Refusal("wrong.place")
