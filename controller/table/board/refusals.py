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
    own = (
        offer for offer in position.offers if not (offer.lift and fix.target) or offer.lift.spot in fix.target
    )
    is_legal_place = any(
        each.drop and fix.source[0] in situation.sight.squares(each.drop.spot) for each in own
    )
    is_other_sort = fix.label != turn and not any(fix.kind in (None, drop.kind) for drop in drops)
    if is_legal_place or is_other_sort:
        return None
    if not plugins.failure_of(situation.record.game, "explanations"):
        with plugins.guarded(situation.record.game, "explanations"):
            code, args = position.tabletop.explain(position.public, fix.source[0])
            return Refusal(f"reason.{code}", args)
    return Refusal("wrong.place")
