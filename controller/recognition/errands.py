"""Works out errands: the pieces that people must carry because the record has moved them and no hand has."""

from collections.abc import Callable, Iterable, Sequence

from controller.model.light_pieces import NO_RANKS, Ranks, journeys
from controller.model.records import Errand
from controller.recognition.layout import Tracked
from controller.recognition.sight import Sight
from engine.squares import by_column
from engine.tabletop import Change, Piece


def errands_after(
    waiting: Sequence[Errand],
    before: Sequence[Piece],
    done: Iterable[Change],
    after: Sequence[Piece],
    sight: Sight,
    *,
    needs_ok: bool,
    ranks: Ranks = NO_RANKS,
) -> list[Errand]:
    """Returns the errands left when the record goes from `before` to `after` and hands have `done` part.

    With `needs_ok`, an errand whose piece the sensors will not see in its place waits for OK.
    """
    standing, known = list(before), dict(ranks.before)
    for lift, drop in done:
        if lift in standing:
            standing.remove(lift)
        standing += [drop] if drop else []
        if drop and drop in ranks.after:
            known[drop] = ranks.after[drop]
        elif drop:
            known.pop(drop, None)
    errands, new = list(waiting), []
    for errand in _between(
        standing, after, Ranks(known, ranks.after), lambda piece: needs_ok and sight.hides(piece, after)
    ):
        # A piece that has yet to reach its last place goes straight to the new one.
        earlier = next(
            (e for e in errands if e.target and (e.label, e.target) == (errand.label, errand.source)), None
        )
        if earlier:
            errands.remove(earlier)
            errand = Errand(errand.kind, errand.label, earlier.source, errand.target, errand.unseen)
        if errand.source != errand.target:
            new.append(errand)
    return errands + new


def errands_to_set_up(
    standing: Sequence[Tracked], pieces: Sequence[Piece], sight: Sight, ranks: Ranks
) -> list[Errand]:
    """Returns the errands that clear the board and put a new match's pieces on it."""
    spot_of = sight.spot_of
    known = [Piece(p.kind, p.label, spot_of[p.square]) for p in standing if p.square and p.kind and p.label]
    unknown = {spot_of[p.square] for p in standing if p.square and not p.label}
    clearing = [Errand(None, None, spot, None) for spot in by_column(unknown - {p.spot for p in pieces})]
    return clearing + _between(known, pieces, ranks, lambda piece: sight.hides(piece, pieces))


def _between(
    before: Sequence[Piece], after: Sequence[Piece], ranks: Ranks, is_unseen: Callable[[Piece], bool]
) -> list[Errand]:
    changes = list(journeys(before, after, ranks))
    gone = sorted((lift for lift, drop in changes if lift and not drop), key=lambda p: p.kind != "pawn")
    return [Errand(piece.kind, piece.label, piece.spot, None) for piece in gone] + [
        Errand(drop.kind, drop.label, lift.spot if lift else None, drop.spot, is_unseen(drop))
        for lift, drop in changes
        if drop
    ]
