"""Any game's pieces, offers and box in one form, from which a client that does not know the game draws it."""

from collections.abc import Collection

from msgspec.structs import replace

from controller.model.position import Position
from controller.payloads import (
    BoxEntry,
    ChangeInfo,
    GameInfo,
    OfferInfo,
    PieceInfo,
    SetAside,
    Setup,
    TabletopInfo,
)
from controller.present.speech import has_guide
from engine import Match, game_names, game_type, new_game, plugins
from engine.catalogue import player_counts
from engine.protocol import BOT_LEVELS, Game
from engine.tabletop import Piece


def setup_of(game: Game) -> Setup:
    games = {name: _game_info(name) for name in game_names()}
    # An option may give a game its coach, or take it away.
    games[game.name] = replace(_game_info(game.name), has_coach=game.coach is not None)
    set_aside = [SetAside(failure.name, failure.part) for failure in plugins.failures()]
    return Setup(game.name, game.setup(), games, list(BOT_LEVELS), _box(game), tiles_of(game), set_aside)


def tiles_of(game: Game) -> dict[str, tuple[str, ...]]:
    """Returns the spots that have several squares."""
    return {spot: tuple(squares) for spot, squares in game.tabletop.spots.items() if len(squares) > 1}


def tabletop_of(position: Position, light: Collection[Piece] = ()) -> TabletopInfo:
    pieces = [PieceInfo(*piece) for piece in position.pieces]
    of_light = [PieceInfo(*piece) for piece in position.pieces if piece in light]
    return TabletopInfo(pieces, position.scores, position.places, of_light)


def offers_of(position: Position, legal: Collection[str]) -> list[OfferInfo]:
    return [
        OfferInfo(
            offer.action,
            offer.path,
            offer.spots,
            _piece(offer.lift),
            _piece(offer.drop),
            offer.default,
            [ChangeInfo(_piece(change.lift), _piece(change.drop)) for change in offer.also],
        )
        for offer in (position.offers if legal else ())
        if offer.action in legal
    ]


def _piece(piece: Piece | None) -> PieceInfo | None:
    return PieceInfo(*piece) if piece else None


def _box(game: Game) -> list[BoxEntry]:
    if box := game_type(game.name).box:
        return [BoxEntry(each.kind, label, each.count) for each in box for label in each.labels(game.seats)]
    # With no box declared, there is a pawn for each seat, and whatever else the first turn shows.
    opening = Position(Match.start(game))
    shown = [*opening.pieces, *(offer.drop for offer in opening.offers if offer.drop)]
    sorts = [BoxEntry("pawn", seat, None) for seat in game.seats]
    for kind, label, _ in shown:
        sorts += [BoxEntry(kind, each, None) for each in (game.seats if label in game.seats else (label,))]
    return list(dict.fromkeys(sorts))


@plugins.cached
def _game_info(name: str) -> GameInfo:
    """Describes the game with its default options."""
    kind, counts = game_type(name), player_counts(name)
    return GameInfo(
        options={option: list(values) for option, values in kind.options.items()},
        needs_phones=kind.needs_phones,
        has_coach=new_game(name, counts[0]).coach is not None,
        players=list(counts),
        uses_die=kind.uses_die,
        has_guide=has_guide(name),
        has_quick=bool(kind.quick_options),
        keeps_board=kind.keep_board is not None,
    )
