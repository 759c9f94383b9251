"""Works out a layout from one reading alone, as after a start or an outage."""

from controller.recognition.expectation import Expectation
from controller.recognition.following import follow
from controller.recognition.layout import LONG_AGO, Doubt, Layout, Tracked
from controller.recognition.sensing import Reading
from controller.recognition.sight import SensedKind
from controller.recognition.sweeps import swept
from controller.recognition.touches import Touch
from engine.squares import Square
from engine.tabletop import Spot


def layouts_from(reading: Reading, expectation: Expectation, now: int) -> list[Layout]:
    """One piece out of place may have been moved on purpose. More than one must all go back."""
    layout = matched(reading, expectation)
    if not expectation.is_playing:
        return [layout]
    strangers = [p for p in layout.pieces if p.square and not p.home and not expectation.errand_of(p)]
    missing = [p for p in _missing(layout, expectation) if not expectation.errand_of(p)]
    layout = layout.map(lambda p: None if p in strangers else p)
    landings = [Touch(p.square, p.kind, True, now) for p in strangers if p.square]
    if len(strangers) + len(missing) > 2:
        layout = layout.map(lambda p: p.doubted(Doubt.SWEPT) if p in missing else p)
        return [swept(layout, landings, expectation) if landings else layout]

    layouts = [layout]
    for touch in landings:
        layouts = [after for before in layouts for after in follow(before, touch, expectation)]
    return [layout.map(lambda piece: _unwatched(piece, now)) for layout in layouts]


def matched(reading: Reading, expectation: Expectation, *, errands_are_done: bool = False) -> Layout:
    """Each recorded piece takes a magnet on its spot, or else is in the air. The rest are strangers."""
    sight = expectation.sight
    free = sight.seen(reading)
    placed: list[Tracked] = []

    def place(piece: Tracked, spot: Spot | None) -> bool:
        squares = sight.squares(spot)
        seen = next((s for s in free if s[0] in squares and s[1] == sight.sensed(piece.kind)), None)
        if seen:
            free.remove(seen)
        elif not (spot and Layout(tuple(placed)).would_hide(piece.kind, spot, sight)):
            return False
        placed.append(piece._replace(square=seen[0] if seen else squares[0]))
        return True

    def is_vacant(spot: Spot | None, kind: SensedKind) -> bool:
        return not any(s in sight.squares(spot) and seen == sight.sensed(kind) for s, seen in free)

    recorded = sorted((Tracked(*piece) for piece in expectation.pieces), key=lambda p: p.kind == "pawn")
    errands = [] if errands_are_done else list(expectation.errands)
    owed = []
    for piece in recorded:
        if errand := next((e for e in errands if (e.kind, e.label, e.target) == piece[:3]), None):
            errands.remove(errand)
            owed.append((piece, errand))
        elif not place(piece, piece.home):
            placed.append(_in_the_air(piece, sight.squares(piece.home)[0]))
    due_off = [errand for errand in errands if not errand.target]
    for piece, errand in owed:
        if errand.source and not is_vacant(errand.source, piece.kind):
            place(piece, errand.source)
        elif errand.unseen or (not errand.source and any(e.source == piece.home for e in due_off)):
            placed.append(piece)
        elif not place(piece, piece.home):
            placed.append(_in_the_air(piece, errand.source))
    for errand in due_off:
        if errand.label and not is_vacant(errand.source, errand.kind):
            place(Tracked(errand.kind, errand.label, doubt=Doubt.DENIED), errand.source)
    return Layout((*placed, *(Tracked(kind, square=square) for square, kind in free)))


def differing_spots(layout: Layout, expectation: Expectation) -> set[Spot]:
    """Where a layout from `matched` differs from the record."""
    strangers = {expectation.sight.spot_of[p.square] for p in layout.pieces if p.square and not p.home}
    return strangers | {piece.home for piece in _missing(layout, expectation) if piece.home}


def _missing(layout: Layout, expectation: Expectation) -> list[Tracked]:
    return [p for p in layout.pieces if p.home and not p.square and not expectation.is_spent(p)]


def _in_the_air(piece: Tracked, square: Square | None) -> Tracked:
    return piece._replace(lifted_from=square)


def _unwatched(piece: Tracked, now: int) -> Tracked:
    """With no departure to go by, a magnet that was there at the first look may be a stuck sensor."""
    if piece.moved_at != now:
        return piece
    piece = piece._replace(left_at=LONG_AGO)
    return piece.doubted(Doubt.UNSURE) if piece.left_unseen or not piece.home else piece
