"""What people must do so that the board matches the record, and in which order."""

from collections.abc import Sequence

from controller.payloads import Fix
from controller.storage.records import Errand
from controller.table.footprint import Footprint, Sight, minus, spots_in
from engine.tabletop import Piece


def errands_between(
    before: Sequence[Piece], after: Sequence[Piece], sight: Sight, *, confirm_unseen: bool
) -> list[Errand]:
    gone, arrived = list(before), []
    for piece in after:
        if piece in gone:
            gone.remove(piece)
        else:
            arrived.append(piece)
    errands = []
    for piece in arrived:
        source = next((old for old in gone if old[:2] == piece[:2]), None)
        if source:
            gone.remove(source)
        unseen = confirm_unseen and not sight.change(after, piece, None)
        errands.append(Errand(piece.kind, piece.label, source.spot if source else None, piece.spot, unseen))
    # Pawns come off before the blocks that they stand on, and both before anything is put down.
    gone.sort(key=lambda piece: piece.kind != "pawn")
    return [Errand(piece.kind, piece.label, piece.spot, None) for piece in gone] + errands


def is_done(errand: Errand, difference: Footprint) -> bool:
    return not errand.unseen and spots_in(difference).isdisjoint((errand.source, errand.target))


def carries(errands: Sequence[Errand], difference: Footprint, sight: Sight) -> tuple[list[Fix], Footprint]:
    """The errands that are still to do, and the part of the difference that they do not account for."""
    fixes = []
    for errand in errands:
        source = sight.place(errand.source, errand.kind) if errand.source else None
        target = sight.place(errand.target, errand.kind) if errand.target else None
        to_lift = {source: 1} if source and difference.get(source, 0) > 0 else {}
        to_fill = {target: -1} if target and difference.get(target, 0) < 0 else {}
        if not (to_lift or to_fill or errand.unseen):
            continue
        origin = errand.source
        strays = [place for place, count in difference.items() if count > 0]
        if (
            to_fill
            and not to_lift
            and len(errands) == len(strays) == 1
            and target
            and strays[0][1] == target[1]
        ):
            # It was put down on the wrong square.
            origin, to_lift = strays[0][0], {strays[0]: 1}
        difference = minus(difference, to_lift | to_fill)
        fixes.append(Fix(errand.kind, errand.label, sight.squares(origin), sight.squares(errand.target)))
    return fixes, difference


def repairs(difference: Footprint, pieces: Sequence[Piece], sight: Sight) -> list[Fix]:
    """The sensors cannot say which piece a stray is, so only a single stray is paired with a gap."""
    strays = [place for place, count in difference.items() if count > 0]
    gaps = [place for place, count in difference.items() if count < 0]
    missing = [piece for piece in pieces if sight.place(piece.spot, piece.kind) in gaps]
    missing.sort(key=lambda piece: piece.kind != "block")
    if len(strays) == len(missing) == 1 and strays[0][1] == gaps[0][1]:
        piece = missing[0]
        return [Fix(piece.kind, piece.label, sight.squares(strays[0][0]), sight.squares(piece.spot))]
    # Strays go first: one may stand where a missing piece belongs.
    return [
        *(Fix(None, None, sight.squares(spot), ()) for spot in dict.fromkeys(spot for spot, _ in strays)),
        *(Fix(piece.kind, piece.label, (), sight.squares(piece.spot)) for piece in missing),
    ]
