"""Any game's pieces, offers and box in one form, from which a client that does not know the game draws it."""

import sys
from collections import Counter
from collections.abc import Collection, Mapping
from inspect import getdoc
from math import isqrt

from msgspec.structs import replace

from controller.model import extras
from controller.model.position import Position, grid_of
from controller.payloads import (
    BoxEntry,
    ChangeInfo,
    GameInfo,
    GridInfo,
    OfferInfo,
    PieceInfo,
    SetAside,
    Setup,
    TabletopInfo,
)
from controller.present.speech import has_guide
from engine import Match, game_names, game_type, new_game, plugins
from engine.catalogue import player_counts
from engine.grid import WHOLE_BOARD
from engine.protocol import BOT_LEVELS, Game
from engine.squares import SIZE
from engine.tabletop import Offer, Piece


def setup_of(game: Game) -> Setup:
    games = {name: _game_info(name) for name in game_names()}
    # An option may give a game its coach, or take it away.
    games[game.name] = replace(_game_info(game.name), has_coach=game.coach is not None)
    set_aside = [SetAside(failure.name, failure.part) for failure in plugins.failures()]
    levels, grid = list(BOT_LEVELS), grid_info(game)
    return Setup(game.name, game.setup(), games, levels, _box(game), tiles_of(game), set_aside, grid=grid)


def tiles_of(game: Game) -> dict[str, tuple[str, ...]]:
    """Returns the spots that have several squares."""
    return {spot: tuple(squares) for spot, squares in game.tabletop.spots.items() if len(squares) > 1}


def grid_info(game: Game) -> GridInfo | None:
    if (grid := grid_of(game)) is WHOLE_BOARD:
        return _opening_area(game)
    columns, rows = tuple(grid.columns), tuple(grid.rows)
    corner = grid.spot(columns[0] + rows[0])
    return GridInfo(columns, rows, corner, grid.cell_size, grid.is_chequered, grid.bottom)


def tabletop_of(position: Position, light: Collection[Piece] = ()) -> TabletopInfo:
    pieces = {piece: PieceInfo(*piece, position.ranks.get(piece, "")) for piece in position.pieces}
    return TabletopInfo(
        [pieces[piece] for piece in position.pieces],
        position.scores,
        position.places,
        [pieces[piece] for piece in position.pieces if piece in light],
        list(position.last_move),
        list(position.winning_spots),
        Position(before).public.round if position.is_over and (before := position.match.before) else None,
    )


def offers_of(position: Position, legal: Collection[str]) -> list[OfferInfo]:
    def standing(piece: Piece | None) -> PieceInfo | None:
        return _piece(piece, position.ranks)

    offers = [offer for offer in position.offers if offer.action in legal] if legal else []
    ends = Counter((offer.lift, offer.drop) for offer in offers)
    return [
        OfferInfo(
            offer.action,
            offer.path,
            offer.spots,
            standing(offer.lift),
            _piece(offer.drop, _ranks_after(position, offer) if ends[offer.lift, offer.drop] > 1 else {}),
            offer.default,
            [ChangeInfo(standing(change.lift), _piece(change.drop, {})) for change in offer.also],
            offer.route,
        )
        for offer in offers
    ]


def _piece(piece: Piece | None, ranks: Mapping[Piece, str]) -> PieceInfo | None:
    return PieceInfo(*piece, ranks.get(piece, "")) if piece else None


def _ranks_after(position: Position, offer: Offer) -> Mapping[Piece, str]:
    """Returns the ranks that an offer leads to, unless the game has secrets that they could give away."""
    if not offer.drop or game_type(position.match.game.name).has_secrets:
        return {}
    return Position(position.match.play(offer.action)).ranks


def _opening_area(game: Game) -> GridInfo | None:
    """Returns the grid of a game that names none, if its first piece may go anywhere in a smaller square."""
    offered = {offer.drop.spot for offer in Position(Match.start(game)).offers if offer.drop}
    side = isqrt(len(offered))
    columns, rows = tuple(WHOLE_BOARD.columns[:side]), tuple(WHOLE_BOARD.rows[:side])
    is_area = 2 < side < SIZE and offered == {column + row for column in columns for row in rows}
    return GridInfo(columns, rows, "A1", 1, False, None) if is_area else None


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
        about="" if extras.folder(name) else _module_summary(name),
    )


def _module_summary(game: str) -> str:
    point = plugins.registered(plugins.GAMES_GROUP).get(game)
    module = sys.modules.get(point.module) if point else None
    return " ".join(((module and getdoc(module)) or "").split("\n\n")[0].split())
