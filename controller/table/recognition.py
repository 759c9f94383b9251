"""Which action, if any, explains how the board differs from the record.

Besides the difference itself, the evidence is when each part of it began: a square that lit up
before the pawn left its own is a stuck sensor, not a landing.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from controller.table.footprint import Footprint, Place, contains, minus, spots_in
from engine.tabletop import Spot

LONG_AGO = -(10**12)
_SLACK_MS = 250
"""A slid piece can show on the next square before it has left the last."""
_UNRELATED_MS = 1000
"""A piece that was already missing this long before a move is not the one that was moved."""


class Option(NamedTuple):
    """Something that a hand could do now."""

    action: str
    """Empty takes the last move back."""
    amends: bool
    change: Footprint
    source: Spot | None
    target: Spot | None
    quick: bool = False


class Evidence(NamedTuple):
    difference: Footprint
    since: Mapping[Place, int]
    doubted: Collection[Place]
    """These appeared amid a scatter of pieces, or a player has said that they are no move."""
    opened: int
    """When this decision began."""
    blinked: int
    """When the first reading after a start or an outage came. What it showed happened at no known time."""


class Verdict(NamedTuple):
    move: Option | None = None
    """It counts if nothing changes for a while."""
    quick: bool = False
    asked: tuple[Option, ...] = ()
    """Any of these may have happened, and a player must say which."""
    likely: bool = False
    """There is one, and OK alone may confirm it."""
    unexplained: Footprint = {}  # noqa: RUF012
    blocked: bool = False
    """Play waits until the unexplained is put right. One bad square alone never stops it."""
    scattered: bool = False


class _Fit(NamedTuple):
    option: Option
    rest: Footprint
    left: int | None
    arrived: int | None
    """When the piece was seen to leave and to arrive, if the sensors can see that."""
    landed: bool
    clean: bool


def judge(evidence: Evidence, options: Sequence[Option], lifts: Sequence[Footprint]) -> Verdict:
    """`lifts` are the looks of a piece that the player may hold in the air."""
    fits = [fit for option in options if (fit := _fit(option, evidence))]
    if sure := [fit for fit in fits if fit.landed and fit.clean]:
        return _landing(sure, evidence)
    if unsure := [fit for fit in fits if fit.clean]:
        return _doubt(unsure, evidence)
    for lift in lifts:
        held = _fit(Option("", False, lift, None, None), evidence)
        if held and held.clean:
            return Verdict(unexplained=held.rest)
    return _disorder([fit for fit in fits if fit.arrived is not None], evidence.difference)


def repairing(evidence: Evidence, options: Sequence[Option]) -> Verdict:
    """After a scatter every piece goes back, unless a player says that one of them had been moved."""
    fits = (_fit(option, evidence) for option in options)
    asked = tuple(fit.option for fit in fits if fit and fit.arrived is not None)
    return Verdict(asked=asked, unexplained=evidence.difference, blocked=True)


def _fit(option: Option, evidence: Evidence) -> _Fit | None:
    change = option.change
    if not change or not contains(evidence.difference, change):
        return None
    left = min((evidence.since[place] for place, count in change.items() if count < 0), default=None)
    arrived = min((evidence.since[place] for place, count in change.items() if count > 0), default=None)
    times = [time for time in (left, arrived) if time is not None]
    if option.amends and max(times) < evidence.opened:
        return None
    landed = (
        arrived is not None
        and arrived >= evidence.opened
        and (left is None or arrived >= left - _SLACK_MS)
        and not any(place in evidence.doubted for place in change)
    )
    rest = minus(evidence.difference, change)
    fit = _Fit(option, rest, left, arrived, landed, clean=True)
    is_clean = len(spots_in(rest)) <= 1 and all(_is_unrelated(place, fit, evidence) for place in rest)
    return fit if is_clean else fit._replace(clean=False)


def _is_unrelated(place: Place, fit: _Fit, evidence: Evidence) -> bool:
    """Whether an oddity elsewhere cannot be the piece that seems to have moved."""
    since = evidence.since[place]
    began = fit.left if fit.left is not None and fit.left > LONG_AGO else fit.arrived
    if began is None:
        return False
    if fit.rest[place] > 0:
        return since < began - _SLACK_MS
    if fit.arrived is None or since > fit.arrived + _SLACK_MS:
        return True
    other_kind = all(kind != place[1] for _, kind in fit.option.change)
    return since < began - _UNRELATED_MS and (fit.left is not None or other_kind)


def _landing(fits: list[_Fit], evidence: Evidence) -> Verdict:
    def rank(fit: _Fit) -> tuple[int, bool]:
        return len(fit.rest), fit.option.amends

    best = min(fits, key=rank)
    options = tuple(fit.option for fit in fits if rank(fit) == rank(best))
    unwatched = best.arrived == evidence.blinked
    # With no departure seen, only a fresh arrival on the player's own turn is proof enough.
    if len(options) > 1 or (best.left is None and (best.option.amends or unwatched)):
        return Verdict(
            asked=options, likely=len(options) == 1 and not best.option.amends, unexplained=best.rest
        )
    quick = best.option.quick and not best.rest and best.left is not None and not unwatched
    return Verdict(move=best.option, quick=quick, unexplained=best.rest)


def _doubt(fits: list[_Fit], evidence: Evidence) -> Verdict:
    fits = [fit for fit in fits if not fit.option.amends] or fits
    first = fits[0]
    doubted = any(place in evidence.doubted for fit in fits for place in fit.option.change)
    lifted = {place: count for place, count in first.option.change.items() if count < 0 and not doubted}
    just_lifted = first.left is not None and first.left >= evidence.opened
    return Verdict(
        asked=tuple(fit.option for fit in fits),
        likely=len(fits) == 1 and just_lifted and not (doubted or first.option.amends),
        unexplained=minus(evidence.difference, lifted),
    )


def _disorder(fits: list[_Fit], difference: Footprint) -> Verdict:
    """Nothing counts by itself, but a move that is part of the mess can still be confirmed."""
    unexplained, scattered = difference, False
    if landings := [fit for fit in fits if fit.landed]:
        fit = min(landings, key=lambda fit: len(fit.rest))
        elsewhere = spots_in(fit.rest) - {fit.option.source, fit.option.target}
        scattered = len(elsewhere) > 1 and min(fit.rest.values()) < 0
        # The block that came up with the pawn is asked for; the pawn itself may stay.
        if not scattered and (fit.left is not None or not elsewhere):
            unexplained = fit.rest
    return Verdict(
        asked=tuple(fit.option for fit in fits if not fit.option.amends),
        unexplained=unexplained,
        blocked=len(spots_in(difference)) > 1,
        scattered=scattered,
    )
