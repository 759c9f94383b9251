"""What any game must satisfy. `check_game("name")` runs it all, with any test runner or none.

Each property takes a finished match, and raises `AssertionError` with the rule that is broken.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from random import Random

from msgspec.json import decode, encode

from engine.bots import RandomBot, ask, make_bot
from engine.catalogue import game_type, new_game, player_counts
from engine.errors import IllegalActionError, MalformedActionError
from engine.grid import Grid
from engine.match import Match, as_listed
from engine.plugins import catching, hooks_of, is_hang
from engine.protocol import (
    BOT_LEVELS,
    CHANCE,
    LONGEST_ACTION,
    RESERVED_EVENTS,
    Bot,
    Game,
    State,
)
from engine.search import SearchBot
from engine.squares import NAMES
from engine.tabletop import Change, TabletopHooks

_MOST_ACTIONS = 20_000
_SECRET_FOLLOWED_FOR = 60
_NO_SPOTS = "which are not spots: a cell or a tile goes by its first square, as `grid.spot` gives it"


def check_game(name: str, seeds: int = 1) -> None:
    """Checks every property on `seeds` matches at each count of players, and with each option's values.

    If the game can keep its board, the rematch of each table's first match is checked too.
    """
    keep_board = game_type(name).keep_board
    for players, options in tables(name):
        for seed in range(seeds):
            place = f"sample_match(new_game({name!r}, {players}, {options}), {seed})"
            try:
                with catching(_as_broken_rule):
                    match = _checked_match(new_game(name, players, options), seed)
                    if keep_board and not seed:
                        place = f"the rematch that `keep_board` makes of {place}"
                        rematch = keep_board(match.game, match.state.view().public)
                        is_alike = (rematch.name, rematch.seats) == (name, match.game.seats)
                        _require(is_alike, "`keep_board` must make the same game, with the same seats")
                        _checked_match(rematch, seed)
            except Exception as error:
                error.add_note(f"In {place}.")
                raise


def _as_broken_rule(error: BaseException) -> BaseException:
    return AssertionError(f"A call into the game must end, and {error}.") if is_hang(error) else error


def _checked_match(game: Game, seed: int) -> Match:
    match = sample_match(game, seed)
    for check in PROPERTIES:
        check(match)
    return match


def tables(name: str) -> Iterator[tuple[int, Mapping[str, str]]]:
    kind, counts = game_type(name), player_counts(name)
    yield from ((players, {}) for players in counts)
    for option, values in kind.options.items():
        yield from ((counts[0], {option: value}) for value in values[1:])
    if kind.quick_options:
        yield counts[-1], kind.quick_options


def sample_match(game: Game, seed: int | str = 0) -> Match:
    """Plays a whole match that mixes a bot's choices with random ones. A seed always gives the same."""
    rng = Random(seed)
    bot, match = _own_bot(game, "greedy", rng), Match.start(game)
    while (actor := match.state.actor) is not None:
        _require(match.length < _MOST_ACTIONS, f"The game must end, and has not in {_MOST_ACTIONS} actions")
        _require(match.state.actions(), f"{actor} is to decide, so it must have an action")
        is_sensible = actor != CHANCE and rng.random() < 0.75
        match = match.play(ask(bot, game, match.state) if is_sensible else rng.choice(match.state.actions()))
    return match


def it_has_winners_at_the_end_and_not_before(match: Match) -> None:
    for state in _states(match):
        public = state.view().public
        _require(public.winners is None, "`winners` must be None until the game is over")
        _require(public.turn in (None, *match.game.seats), "`turn` must be a seat or None, and never chance")
        _require(state.actor in (CHANCE, public.turn), "`turn` must be the seat that decides")
    winners = match.state.view().public.winners
    _require(match.state.actor is None, "This check needs a match that has been played to its end")
    _require(not match.state.actions(), "A finished game must have no actions")
    _require(winners is not None and set(winners) <= set(match.game.seats), "`winners` must end as seats")


def a_finishing_order_has_every_seat_and_the_winners_first(match: Match) -> None:
    public = match.state.view().public
    order = list(hooks_of(match.game.tabletop, TabletopHooks()).finishing_order(public))
    winners = set(public.winners or ())
    is_sound = sorted(order) == sorted(match.game.seats) and set(order[: len(winners)]) == winners
    _require(is_sound or not order, f"`finishing_order` gives {order}, not each seat once, winners first")


def listed_actions_apply_and_leave_the_old_state_alone(match: Match) -> None:
    for state in _states(match, 3):
        before = encode([state.view(seat) for seat in match.game.seats])
        for action in set(state.actions()):
            after, _ = state.apply(action)
            _require(after.actor is None or after.actions(), f"After `{action}`, nobody can act")
        views = encode([state.view(seat) for seat in match.game.seats])
        _require(views == before, "An action must make a new state, and leave the old one as it was")


def nothing_unlisted_applies(match: Match) -> None:
    played = set(match.actions())
    for state in [match.state, *_states(match, 25)]:
        for action in played - set(state.actions()):
            with suppress(IllegalActionError):
                state.apply(action)
                raise AssertionError(f"`{action}` applies while unlisted.")


def actions_parse_however_they_are_typed_and_nonsense_does_not(match: Match) -> None:
    for action in {action for state in _states(match) for action in state.actions()}:
        is_line = len(action) <= LONGEST_ACTION and action.isprintable()
        _require(is_line, f"{action!r} must be one line of {LONGEST_ACTION} at most")
        parsed = match.game.parse(action)
        _require(as_listed(parsed, [action]), f"`{action}` must parse as itself, and not as `{parsed}`")
    for state in _states(match, 3):
        actions = set(state.actions())
        spellings = {tuple(action.casefold().split()) for action in actions}
        _require(len(spellings) == len(actions), "Two actions must differ in more than case and spacing")
    for text in ("", "\0", "x" * 9999):
        with suppress(MalformedActionError):
            match.game.parse(text)
            raise AssertionError(f"{text!r:.20} must be a MalformedActionError.")


def a_replay_from_the_stored_setup_is_the_same_match(match: Match) -> None:
    game = game_type(match.game.name).restore(decode(encode(match.game.setup())))
    again = Match.replay(game, match.actions())
    for ours, theirs in zip(match.backwards(), again.backwards(), strict=True):
        views = all(ours.state.view(seat) == theirs.state.view(seat) for seat in game.seats)
        _require(
            views and list(ours.events) == list(theirs.events),
            f"Action {ours.length} replays differently: `setup()` and the actions must decide everything",
        )


def events_can_be_published(match: Match) -> None:
    for step in match.backwards():
        encode(step.events)
        for event in step.events:
            _require(event.code not in RESERVED_EVENTS, f"The event code `{event.code}` is the table's own")
    _require(isinstance(match.game.draw(match.state.view().public), str), "`draw` must return text")


def only_the_seat_to_decide_is_told_its_actions(match: Match) -> None:
    for state in _states(match, 3):
        seen = state.view()
        _require(seen.private is None and not seen.actions, "A spectator has no private view and no actions")
        for seat in match.game.seats:
            own, due = state.view(seat), tuple(state.actions()) if seat == state.actor else ()
            _require(tuple(own.actions) == due, "A view has the legal actions if its seat decides, else none")
            _require(own.public == seen.public, "Every seat must have the same public view")


def a_secret_draw_changes_nobody_elses_view(match: Match) -> int:
    """Plays on from another outcome of each secret draw, and gives the number of states compared.

    A draw is secret if its events are the same whatever the outcome, and its owner's private view is not.
    """
    steps, compared = match.since(None), 0
    for index, step in enumerate(steps):
        if step.before is None or (start := step.before.state).actor != CHANCE:
            continue
        owner = start.view().public.turn
        outcomes = (start.apply(action) for action in start.actions() if action != step.action)
        other = next((state for state, events in outcomes if list(events) == list(step.events)), None)
        if other is None or other.view(owner).private == step.state.view(owner).private:
            continue
        leak = f"Others can tell what {owner} drew with `{step.action}`, before an event `reveals` it"
        for now, following in zip(steps[index:][:_SECRET_FOLLOWED_FOR], steps[index + 1 :], strict=False):
            for seat in (None, *set(match.game.seats) - {owner}):
                _require(other.view(seat) == now.state.view(seat), leak)
            compared += 1
            if following.action not in other.actions():
                break
            other, events = other.apply(following.action)
            shown = (event for event in [*events, *following.events] if event.reveals or event.shows_own)
            revealed = (event.args.get("seat", owner) == owner for event in shown)
            if any(revealed) or other.actor is None or following.state.actor is None:
                break
            _require(list(events) == list(following.events), leak)
    return compared


def offers_are_legal_and_each_has_its_own_path(match: Match) -> None:
    tabletop, needs_phones = match.game.tabletop, game_type(match.game.name).needs_phones
    for state in _states(match, 3):
        public, legal = state.view().public, set(state.actions())
        if state.actor == CHANCE:
            _require(
                {face.action for face in tabletop.die_faces(public)} <= legal, "A die's face is not legal"
            )
            continue
        offers = tabletop.offers(public)
        illegal = {offer.action for offer in offers if not offer.secret} - legal
        _require(not illegal, f"{sorted(illegal)[:3]} are offered, and are not legal")
        missing = legal - {offer.action for offer in offers}
        _require(needs_phones or not missing, f"{sorted(missing)[:3]} need an offer, or else `needs_phones`")
        paths = {offer.path for offer in offers}
        _require(all(isinstance(path, tuple) and path for path in paths), "A path must be a tuple of words")
        starts = {path[:length] for path in paths for length in range(1, len(path))}
        _require(len(paths) == len(offers) and not starts & paths, "No path may be, or start, another")
        if forced := tabletop.forced(public):
            _require(legal == {forced}, f"`{forced}` is forced, so it must be the only legal action")
        encode(tabletop.explain(public, NAMES[len(offers) % len(NAMES)]))


def pieces_come_from_the_box_and_offers_lift_only_what_stands(match: Match) -> None:
    game, tabletop = match.game, match.game.tabletop
    box: Counter[tuple[str, str]] = Counter()
    for supply in game_type(game.name).box:
        box.update({(supply.kind, label): supply.count for label in supply.labels(game.seats)})
    for state in [match.state, *_states(match, 3)]:
        public = state.view().public
        standing = Counter(tabletop.pieces(public))
        light = Counter(hooks_of(tabletop, TabletopHooks()).light_pieces(public))
        strays = list(light - standing)
        _require(not strays, f"`light_pieces` gives {strays[:3]}, which must be among `pieces` too")
        lacking = Counter((str(piece.kind), piece.label) for piece in (standing - light).elements()) - box
        _require(not box or not lacking, f"The box has too few of {sorted(lacking)}")
        pawns = Counter(piece.spot for piece in standing.elements() if piece.kind == "pawn")
        placed = list(standing)
        for offer in tabletop.offers(public) if state.actor not in (None, CHANCE) else ():
            changes = (Change(offer.lift, offer.drop), *offer.also)
            absent = Counter(change.lift for change in changes if change.lift) - standing
            _require(not absent, f"`{offer.action}` lifts {list(absent)}, which is not among the pieces")
            placed += [change.drop for change in changes if change.drop]
        for piece in placed:
            _require(piece.spot in tabletop.spots, f"{piece} is on no spot: a tile goes by its first square")
        for spot, count in pawns.items():
            _require(count <= len(tabletop.spots[spot]), f"{count} pawns do not fit on {spot}: one a square")


def the_grid_and_the_reserves_lie_on_spots(match: Match) -> None:
    spots, hooks = match.game.tabletop.spots, hooks_of(match.game.tabletop, TabletopHooks())
    _require(isinstance(hooks.grid, Grid), "`grid` must be an `engine.grid.Grid`")
    _require(hooks.grid.bottom in (None, *match.game.seats), "The grid's `bottom` must be a seat, or None")
    spot_of = {square: spot for spot, squares in spots.items() for square in squares}
    for name, squares in hooks.grid.cells.items():
        is_whole = len({spot_of[square] for square in squares}) == 1
        _require(is_whole, f"The squares of the grid's cell {name} must all belong to one spot")
    _require(isinstance(hooks.reserves, Mapping), "`reserves` must be a dictionary from spots to labels")
    strays = [spot for spot in hooks.reserves if spot not in spots]
    _require(not strays, f"`reserves` has {strays[:3]}, {_NO_SPOTS}")


def routes_lie_on_spots_and_ranks_are_words(match: Match) -> None:
    tabletop = match.game.tabletop
    rank = hooks_of(tabletop, TabletopHooks()).rank
    for state in [match.state, *_states(match)]:
        public = state.view().public
        for piece in tabletop.pieces(public):
            word = rank(public, piece)
            is_word = isinstance(word, str) and re.fullmatch(r"[\w-]{0,32}", word)
            _require(is_word, f'`rank` gives {word!r:.40} for {piece}, and must give one short word, or ""')
        for offer in tabletop.offers(public) if state.actor not in (None, CHANCE) else ():
            if not offer.route:
                continue
            route = f"The route of `{offer.action}`"
            _require(isinstance(offer.route, tuple), f"{route} must be a tuple of spots")
            strays = [spot for spot in offer.route if spot not in tabletop.spots]
            _require(not strays, f"{route} has {strays[:3]}, {_NO_SPOTS}")
            if not (offer.lift and offer.drop):
                raise AssertionError(f"{route} needs a `lift` and a `drop` to lie between.")
            stops = pairwise((offer.lift.spot, *offer.route, offer.drop.spot))
            is_between = all(here != there for here, there in stops)
            _require(is_between, f"{route} must list only the spots between its `lift` and its `drop`")


def a_fresh_bot_chooses_legally_at_any_point(match: Match) -> None:
    for level in BOT_LEVELS:
        for state in _states(match, 23):
            if state.actor != CHANCE:
                choice = ask(_own_bot(match.game, level, Random(1)), match.game, state)
                _require(choice in state.actions(), f"The {level} bot chose `{choice}`, which is not legal")


PROPERTIES: tuple[Callable[[Match], object], ...] = (
    it_has_winners_at_the_end_and_not_before,
    a_finishing_order_has_every_seat_and_the_winners_first,
    listed_actions_apply_and_leave_the_old_state_alone,
    nothing_unlisted_applies,
    actions_parse_however_they_are_typed_and_nonsense_does_not,
    a_replay_from_the_stored_setup_is_the_same_match,
    events_can_be_published,
    only_the_seat_to_decide_is_told_its_actions,
    a_secret_draw_changes_nobody_elses_view,
    offers_are_legal_and_each_has_its_own_path,
    pieces_come_from_the_box_and_offers_lift_only_what_stands,
    the_grid_and_the_reserves_lie_on_spots,
    routes_lie_on_spots_and_ranks_are_words,
    a_fresh_bot_chooses_legally_at_any_point,
)


def _own_bot(game: Game, level: str, rng: Random) -> Bot:
    """Returns the game's bot, or a random one in place of the search, which is slow and not the game's."""
    bot = make_bot(game, level, rng)
    return RandomBot(rng) if isinstance(bot, SearchBot) else bot


def _states(match: Match, every: int = 1) -> list[State]:
    """Returns the states in which an action was played."""
    return [step.before.state for step in match.backwards() if step.before][::every]


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise AssertionError(f"{rule}.")
