"""Turns the table into what people get: messages for clients, a scene for the lights, and speech."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from controller.config import Config
from controller.inputs import Health, Request
from controller.model import seating
from controller.model.light_pieces import Ranks, journeys
from controller.model.log import Log
from controller.model.position import PastAction, Position, grid_of
from controller.model.records import TableRecord
from controller.model.refusal import RefusalError
from controller.payloads import ErrorBody, Message, PartHealth, Prompt, Refusal, Response, Via
from controller.present.publisher import PublicTable, Publisher, WallClock, private_message
from controller.present.scene import Glide, Played, Scene, SecretMenu, public_scene_of
from controller.present.speech import Narrator
from controller.recognition import Tracked
from controller.storage import Store
from controller.table.board.controls import Controls
from controller.table.board.menus import answer_offers
from controller.table.board.prompts import code_for, prompt_for, with_claim_and_vote
from controller.table.board.refusals import why_misplaced
from controller.table.board.taps import may_tap
from controller.table.commands import Effect, Reply
from controller.table.journal import Saved
from controller.table.phones import claims
from controller.table.situation import SeatClaim, Situation
from engine import Match
from engine.protocol import Game
from engine.tabletop import Change, Offer, Spot

_MOST_GLIDES = 32


class Presenter:
    """Reads the table and never changes it. Its effects leave in the order in which they were made."""

    scene: Scene
    health: Mapping[str, PartHealth]
    """By part, as last published."""

    def __init__(
        self, config: Config, store: Store, wall_clock: WallClock, phone_url: Callable[[], str]
    ) -> None:
        self.prompt = Prompt("lobby")
        self.was_ready = False
        self.phone_url = phone_url
        self.send: Callable[[Message], None] | None = None
        """Takes a message at once, unless that would overtake one that waits."""
        self._store = store
        self._publisher = Publisher(wall_clock, config.buttons.fitted, config.sensors.kind != "none")
        self._narrator = Narrator(config.speech, config.board.language)
        self._health = dict.fromkeys(("sensors", "lights", "buttons"), PartHealth(True))
        self._prompt_at = 0
        self._glides: deque[Glide] = deque(maxlen=_MOST_GLIDES)
        self._played: Played | None = None
        self._practice: dict[str | None, Counter[str]] = {}
        self._claim_told: SeatClaim | None = None
        self._effects: list[Effect] = []
        self._holds_messages = False

    def publish(self, situation: Situation, game: Game, saved: Saved, request: Request | None) -> None:
        """Publishes a change that has been saved. The state goes first, before the rest is worked out."""
        self.was_ready = situation.is_ready
        table, publisher, update = self._public(situation), self._publisher, saved.update
        self.emit(publisher.state(table, game, situation.shelved))
        if request:
            self.reply(request, Reply(), situation)
        if update.resumes:
            self.start_log(update.record, update.match)
        elif table.record.match != saved.old_record.match:
            publisher.happenings.clear()
            publisher.log.clear()
        if update.goes_back_to is not None:
            publisher.log.go_back_to(update.goes_back_to)
        self._note_play(situation, saved)
        self.emit(publisher.events(saved.events, table.record, saved.old_record, situation.now))
        # A phone that has just lost its seat is told so, and so is one whose former seat comes or goes.
        records = saved.old_record, table.record
        is_other_match = table.record.match != saved.old_record.match
        former = [held for each in records for phones in each.former_phones.values() for held in phones]
        seated = [held for each in records for held in each.seats.values()]
        told = [*former, *seated] if is_other_match else seated
        self._send_views({held.client: held.via for held in told if held.client}, situation)

    def show(self, situation: Situation, game: Game, controls: Controls, standing: Sequence[Tracked]) -> None:
        """Presents what changes without a new `seq`: the prompt, the status, the scene and the speech."""
        now, record, claim = situation.now, situation.record, situation.claim
        if claim and claim is not self._claim_told:
            self._claim_told = claim
            self._send_views(claim.phones, situation)

        prompt = controls.notice(now) or prompt_for(situation, controls.menus, controls.peeks.owner)
        prompt = with_claim_and_vote(prompt, situation)
        if prompt != replace(self.prompt, refusal=None):
            self._prompt_at = now
        is_refused = controls.refused_at is not None and controls.refused_at >= self._prompt_at
        refusal = Refusal(f"refused.{controls.refusal}") if is_refused else why_misplaced(prompt, situation)
        self.prompt = replace(prompt, refusal=refusal)
        code = "record_unwritable" if situation.failure else self._store.notice_code
        storage = PartHealth(not situation.failure, situation.failure or self._store.notice, code)
        buttons = _stuck_buttons(stuck) if (stuck := controls.stuck(now)) else self._health["buttons"]
        self.health = health = self._health | {"storage": storage, "buttons": buttons}
        self.emit(self._publisher.prompt_and_status(self.prompt, health, record.masked, situation.brightness))
        self.scene = self._build_scene(situation, game, controls, standing)
        if not situation.is_loading:  # The menu has closed, but its choice has yet to be made.
            self.emit(self._narrator.follow(public_scene_of(self.scene, record), now))

    def reply(self, request: Request, reply: Reply, situation: Situation) -> None:
        """Answers a request, with a refusal if that is the reply's result."""
        if isinstance(reply.result, RefusalError):
            code, reason = reply.result.code, reply.result.reason
            error = ErrorBody(code, str(reply.result), reason if reason.startswith(f"{code}.") else "")
            response = Response(request.op.id, False, error)
        else:
            response = Response(request.op.id, True, result=reply.result)
        self.emit([private_message(request.client, request.via, "response", response)])
        if reply.sends_view:
            self._send_views({request.client: request.via}, situation)

    def publish_again(self, situation: Situation) -> None:
        """Repeats everything for a broker that may have forgotten it."""
        self.emit(self._publisher.retained())
        seated = situation.record.seats.values()
        self._send_views(
            {held.client: held.via for held in seated if held.client and held.via == "mqtt"}, situation
        )

    def note_health(self, health: Health) -> None:
        code = "" if health.ok else health.code or f"{health.part}_failed"
        self._health[health.part] = PartHealth(health.ok, health.detail, code)

    @property
    def log(self) -> Log:
        return self._publisher.log

    def start_log(self, record: TableRecord, match: Match | None) -> None:
        """Makes the log of a match that comes from the record."""
        self._publisher.happenings.clear()
        self._publisher.log.restore(record, match)

    @property
    def speech_due(self) -> int | None:
        return self._narrator.due

    @property
    def answered_at(self) -> int | None:
        return self._narrator.answered_at

    @property
    def is_teaching(self) -> bool:
        return self._narrator.is_teaching

    def speak(self, now: int) -> bool:
        """Lets out the next sentence, if its time has come. Returns whether that began or ended a lesson."""
        if (due := self._narrator.due) is None or now < due:
            return False
        was_teaching = self.is_teaching
        self.emit(self._narrator.tick(now))
        return self.is_teaching != was_teaching

    def emit(self, effects: Iterable[Effect]) -> None:
        for effect in effects:
            if isinstance(effect, Message) and self.send and not self._holds_messages:
                self.send(effect)
            else:
                self._effects.append(effect)
                self._holds_messages |= isinstance(effect, Message)

    def drain(self) -> list[Effect]:
        effects, self._effects, self._holds_messages = self._effects, [], False
        return effects

    def _note_play(self, situation: Situation, saved: Saved) -> None:
        """Sets the pieces of light that have moved gliding, and counts what each person has learnt to do."""
        old, new, real, person = saved.old_position, situation.position, situation.real, saved.update.person
        if not (old and new and real) or situation.record.match != saved.old_record.match:
            self._glides.clear()
            self._played = None
            self._practice = self._practice if new else {}
        elif new is not old:
            actions = [step.action for step in new.match.since(old.match)[:1]]
            is_onward = saved.update.goes_back_to is None
            offer = next(
                (each for each in old.offers if is_onward and each.drop and each.action in actions), None
            )
            rank = old.ranks.get(offer.lift, "") if offer and offer.lift else ""
            self._played = Played(old.seat, offer, rank) if offer and old.seat else None
            self._glides += (
                Glide(drop, lift and lift.spot, old.seat, situation.now, route)
                for (lift, drop), route in (_moved(old, new, offer) if real.light else ())
                if drop and drop in real.light
            )
            self._practice.setdefault(person, Counter()).update(each.split()[0] for each in actions if person)

    def _public(self, situation: Situation) -> PublicTable:
        last = situation.last_decision if isinstance(situation.last_decision, PastAction) else None
        light = situation.real.light if situation.real else frozenset()
        return PublicTable(situation.record, situation.position, self.was_ready, last, light)

    def _send_views(self, clients: Mapping[str, Via | None], situation: Situation) -> None:
        for client, via in clients.items():
            news = claims.news_for(client, situation)
            self.emit([self._publisher.view(client, via, self._public(situation), news)])

    def _build_scene(
        self, situation: Situation, game: Game, controls: Controls, standing: Sequence[Tracked]
    ) -> Scene:
        position, countdown = situation.position, situation.verdict.countdown
        peeks, menus, secret = controls.peeks, controls.menus, controls.menus.secret_menu
        shows_address = situation.awaits_first_phone or seating.awaits_phones(situation.record)
        return Scene(
            game=game,
            public=position.public if position else None,
            seats=seating.public_seats(situation.record, position),
            prompt=self.prompt,
            prompt_at=self._prompt_at,
            offers=position.offers if position else (),
            pieces=position.pieces if position else (),
            hand_offers=situation.hand_offers,
            light_pieces=situation.real.light if situation.real else frozenset(),
            ranks=position.ranks if position else {},
            grid=grid_of(game),
            lifted=situation.verdict.lifted,
            begun_offers=situation.verdict.begun_offers,
            answer_offers=answer_offers(situation) if self.prompt.answers else {},
            played=self._played,
            last_move=position.last_move if position else (),
            glides=tuple(self._glides),
            scores=(position and position.scores) or {},
            places=position.places if position else {},
            winning_spots=position.winning_spots if position else (),
            practice=Counter(self._practice.get(self.prompt.seat, ())),
            faces_player=situation.config.lights.facing == "player",
            happenings=tuple(self._publisher.happenings),
            countdown_from=countdown.since if countdown else None,
            refused_at=controls.refused_at,
            refusal=controls.refusal,
            scoreboard=position is not None and controls.shows_scoreboard(situation),
            peek=position.match.state.view(peeks.owner).private if position and peeks.is_open else None,
            peek_at=peeks.opened_at,
            secret_menu=SecretMenu(secret, controls.touched_at) if secret else None,
            masked=frozenset(situation.record.masked),
            brightness=controls.idle.brightness(situation.lit_brightness, situation.now),
            rest=controls.idle.state(situation.now),
            language=situation.language,
            waiting=code_for(situation._replace(outage=None, failure=""), menus),
            present=menus.cursor.present_word(situation) if self.prompt.menu else None,
            peeker=peeks.named(situation.now),
            look=controls.invited(situation),
            stuck=controls.stuck(situation.now),
            claim_shown_at=controls.claim_shown_at,
            claim_code=situation.open_claim.code if situation.open_claim else "",
            reset_code=controls.reset_code(situation.now),
            may_tap=may_tap(situation),
            standing=frozenset(piece.square for piece in standing if piece.square),
            draws_pieces=not situation.has_sensors,
            has_buttons=situation.has_buttons,
            address=self.phone_url() if shows_address else "",
        )


def _moved(old: Position, new: Position, offer: Offer | None) -> Iterator[tuple[Change, Sequence[Spot]]]:
    """Yields what has moved, with its route: as the offer says, and else paired with a piece of its rank."""
    before, after = list(old.pieces), list(new.pieces)
    for number, (lift, drop) in enumerate((Change(offer.lift, offer.drop), *offer.also) if offer else ()):
        if offer and lift in before and drop in after:
            before.remove(lift)
            after.remove(drop)
            yield Change(lift, drop), () if number else offer.route
    yield from ((change, ()) for change in journeys(before, after, Ranks(old.ranks, new.ranks)))


def _stuck_buttons(stuck: Sequence[str]) -> PartHealth:
    names = " and ".join(name.upper() if name == "ok" else name.title() for name in stuck)
    detail = f"Stuck down, and ignored until free again: {names}. Check for something lying on the buttons."
    return PartHealth(False, detail, f"{stuck[0]}_stuck")
