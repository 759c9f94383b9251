"""What the buttons can choose: the lobby's menu, the table's behind a long OK, and the game's own.

An entry's words are said and shown by the phrases `menu.<heading>` and `menu.<heading>.<word>`, unless its
`phrase` names another.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, get_args

from controller.config.devices import Talk
from controller.model import seating
from controller.payloads import Answer, MenuPhrase, Price
from controller.present.speech import has_guide
from controller.recognition import Proposal
from controller.requests import BotPieces
from controller.table import changes
from controller.table.board.cursor import Entry
from controller.table.commands import Remark, ShowAddress, ShowResetCode, SwitchOff, Update
from controller.table.situation import Situation
from controller.words import languages
from engine import game_names, game_type
from engine.catalogue import player_counts
from engine.protocol import BOT_LEVELS
from engine.tabletop import Offer

_LOBBY_WORDS = (
    *("start", "guide", "quick", "resume", "players", "seat", "game", "options"),
    *("bot_pieces", "die", "coach", "language", "talk"),
)
"""A game's option with one of these names goes under `options`."""


def lobby_entries(situation: Situation) -> Iterator[Entry]:
    record = situation.record
    yield Entry(("start",), changes.start)
    if has_guide(record.game):
        yield Entry(("guide",), partial(changes.start, guided=True))
    if game_type(record.game).quick_options:
        yield Entry(("quick",), partial(changes.start, quick=True))
    for number in (summary.match for summary in situation.shelved):
        resume = partial(changes.resume, number=number)
        yield Entry(("resume", str(number)), resume, phrase=MenuPhrase("menu.match", number), resumes=number)
    counts = player_counts(record.game)
    for count in counts if len(counts) > 1 else ():
        yield Entry(
            ("players", str(count)),
            partial(_choose_players, players=count),
            phrase=MenuPhrase("menu.player_count", count),
            present=lambda table: len(table.record.seats),
        )
    yield from _seats(situation)
    for name in game_names():
        choose = partial(_choose_game, game=name, options={})
        yield Entry(
            ("game", name),
            choose,
            phrase=MenuPhrase("name", game=name),
            present=lambda table: table.record.game,
        )
    for option, values in game_type(record.game).options.items():
        heading = ("options", option) if option in _LOBBY_WORDS else (option,)
        for value in values:
            yield Entry(
                (*heading, value),
                partial(_choose_game, game=record.game, options={option: value}),
                phrase=MenuPhrase(f"menu.{option}.{value}"),
                present=partial(_option_value, option),
            )
    for word in get_args(BotPieces) if situation.has_sensors else ():
        yield _setting(("bot_pieces", word), lambda table: table.record.bot_pieces, bot_pieces=word)
    yield from _switches()
    yield from _voice(situation)


def rematch_entries(situation: Situation) -> Iterator[Entry]:
    yield Entry(("rematch",), changes.start)
    if game_type(situation.record.game).keep_board:
        yield Entry(("keep_board",), partial(changes.start, keep_board=True))


def table_entries(situation: Situation) -> Iterator[Entry]:
    for spot in situation.verdict.suspects:
        squares = situation.sight.squares(spot)
        yield Entry(("mask", spot), partial(changes.mask, squares=squares), squares)
    if masked := situation.record.masked:
        yield Entry(("unmask",), lambda later: changes.unmask(later, later.record.masked), masked)
    yield from _seats(situation)
    yield from _switches()
    yield from _percentages("brightness", (25, 50, 75, 100), lambda table: table.brightness)
    yield from _percentages("volume", (0, 25, 50, 75, 100), lambda table: table.volume)
    yield from _voice(situation)
    if situation.playing:
        yield Entry(("shelve",), changes.shelve)
        yield Entry(("abandon", "no"), lambda _: None)
        yield Entry(("abandon", "yes"), changes.abandon)
    yield Entry(("address",), lambda _: ShowAddress())
    if situation.config.owner.password_file:
        yield Entry(("password",), lambda _: ShowResetCode())
    yield Entry(("off", "no"), lambda _: None)
    yield Entry(("off", "yes"), lambda _: SwitchOff())


def bot_entries(seat: str) -> Iterator[Entry]:
    """Yields the way on for a seat that needs a phone, if none ever joins."""
    for level in BOT_LEVELS:
        yield Entry((level,), partial(changes.give_seat, seat=seat, held=seating.held_by(level)))


def offer_entries(situation: Situation) -> Iterator[Entry]:
    """Yields the actions of the seat to decide."""
    position, sight = situation.playing, situation.sight
    if position is None or not situation.board_may_decide:
        return
    # Moves that the sensors could never see come first, as there is no other way to make them.
    crowded = sight.masked_spots.union(piece.spot for piece in situation.real_pieces)
    moves = (
        offer for offer in situation.hand_offers if offer.lift and offer.drop and offer.drop.spot in crowded
    )
    for offer in sorted(moves, key=lambda offer: bool(offer.price)):
        if offer.drop and sight.hides(offer.drop, [*situation.real_pieces, offer.drop]):
            play = partial(changes.play_unseen, action=offer.action)
            yield Entry((offer.action,), play, sight.squares(offer.drop.spot))
    # Trying a phone's cards with the buttons would tell anyone what its hand holds.
    hides_secrets = situation.record.seats[position.public.turn].holder == "phone"
    # A single word, such as staying put, comes before what pieces can do, unless there are none to do it.
    for offer in sorted(position.offers, key=lambda offer: situation.has_sensors and len(offer.path) > 1):
        if not (offer.secret and hides_secrets):
            squares = tuple(square for spot in offer.spots for square in sight.squares(spot))
            yield Entry(offer.path, partial(changes.play, action=offer.action, by="buttons"), squares)


def answer_entries(situation: Situation) -> Iterator[Entry]:
    """Yields the answers to the board's question about what a hand has done."""
    proposals = situation.verdict.answers
    if proposals and proposals[0].amends:
        yield Entry(("keep",), lambda _: Remark.DENY)
    for proposal, answer in zip(proposals, answers(situation), strict=True):
        yield Entry((answer.word,), partial(changes.accept, proposal=proposal), answer.squares)


def answers(situation: Situation) -> tuple[Answer, ...]:
    proposals = situation.verdict.answers
    return tuple(
        Answer(
            word=word_for(proposal, proposals),
            seat=proposal.seat,
            action=proposal.action,
            amends=proposal.amends,
            squares=situation.sight.squares(proposal.spot),
            price=Price(*proposal.offer.price) if proposal.offer and proposal.offer.price else None,
        )
        for proposal in proposals
    )


def answer_offers(situation: Situation) -> dict[str, Offer]:
    """Returns the offer behind each answer, by its word."""
    proposals = situation.verdict.answers
    return {word_for(proposal, proposals): proposal.offer for proposal in proposals if proposal.offer}


def word_for(proposal: Proposal, among: Sequence[Proposal]) -> str:
    """Returns its action. An amendment starts with its seat, if the next player could have done the same."""
    has_twin = any(other.action == proposal.action and not other.amends for other in among)
    return f"{proposal.seat} {proposal.action}" if proposal.amends and has_twin else proposal.action or "undo"


def _seats(situation: Situation) -> Iterator[Entry]:
    for seat in situation.record.seats:
        for word in ("person", *BOT_LEVELS):
            give = partial(changes.give_seat, seat=seat, held=seating.held_by(word))
            yield Entry(("seat", seat, word), give, present=partial(_seat_word, seat))


def _switches() -> Iterator[Entry]:
    for word, is_real in ("board", False), ("real", True):
        yield _setting(
            ("die", word), lambda table: "real" if table.record.real_die else "board", real_die=is_real
        )
    for word, is_on in ("on", True), ("off", False):
        yield _setting(("coach", word), lambda table: "on" if table.record.coach else "off", coach=is_on)


def _voice(situation: Situation) -> Iterator[Entry]:
    for talk in get_args(Talk):
        yield _setting(("talk", talk), lambda table: table.record.talk or table.config.speech.talk, talk=talk)
    for code in languages():
        # The config's own language is not stored, so that a change to the config still has its effect.
        chosen = None if code == situation.config.board.language else code
        yield _setting(("language", code), lambda table: table.language, language=chosen)


def _percentages(field: str, values: Iterable[int], present: Callable[[Situation], int]) -> Iterator[Entry]:
    for percent in values:
        entry = _setting((field, str(percent)), present, **{field: percent})
        yield entry._replace(phrase=MenuPhrase("menu.percent", percent))


def _setting(path: tuple[str, ...], present: Callable[[Situation], object], **fields: Any) -> Entry:
    """Makes an entry that sets fields of the table's record."""
    return Entry(path, partial(changes.set_fields, **fields), present=present)


def _choose_players(situation: Situation, players: int) -> Update:
    return changes.change(situation, seating.with_players(situation.record, players, may_unseat=True))


def _choose_game(situation: Situation, game: str, options: Mapping[str, str]) -> Update:
    return changes.change(situation, seating.with_game(situation.record, game, options))


def _option_value(option: str, situation: Situation) -> str | None:
    return situation.record.options.get(option)


def _seat_word(seat: str, situation: Situation) -> str:
    return situation.record.seats[seat].level or "person"
