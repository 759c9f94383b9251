"""The race in spoken words, with the lessons of a guided race. Their words are in words/*/lessons.toml."""

from collections.abc import Iterable, Iterator, Sequence

from controller.api.speech import Lesson, Line, Phrasing, headline, hint
from controller.games.quartier.cards import card_effect, card_name
from controller.payloads import Answer
from engine.protocol import Event, Seat
from engine.quartier import Race
from engine.quartier.rules.city import DOORSTEPS
from engine.quartier.rules.terrain import bare_grid
from engine.quartier.views import Public
from engine.squares import mask_of

_AFTER_A_WORD_MS = 600
_STAYING_BY_ROUND = 3
"""A player who has not yet needed to stay put should still know that they may."""


class RacePhrasing(Phrasing):
    """Says rolls, moves and cards, and teaches the rules in a guided race."""

    has_guide = True
    game: Race
    public: Public

    def event(self, event: Event) -> Iterable[Line]:
        code, args, values = event.code, event.args, self.values(event.args)
        is_person = self.scene.is_person(args.get("seat", ""))
        match code:
            case "won":
                return []
            case "mission_drawn" | "race_started" | "deck_rebuilt" | "first_player":
                return [Line(self.say(f"event.{code}", **values), "all")]
            case "rolled":
                key = "rolled" if args["points"] == args["die"] else "rolled_points"
                return [Line(self.say(f"event.{key}", **values), "little" if is_person else "normal", "roll")]
            case "moved":
                text = self.say(f"event.{'climbed' if args['ladder'] else 'moved'}", **values)
                return [Line(text, sound="done")]
            case "block_placed" | "zipline_placed":
                return [Line(self.say(f"event.{code}", **values), sound="done")]
            case "key_found":
                return [headline(self.say("event.key_found", **values), "prize")]
            case "card_kept":
                return [headline(self.say("event.card_kept", **values), "card")]
            case "card_drawn" | "card_played":
                return self._card_news(event)
            case "turn_missed":
                return [headline(self.say("event.turn_missed", **values))]
        return super().event(event)

    def decision(self, seat: str) -> Iterator[Line]:
        public, who = self.public, self.who(seat)
        if public.phase in ("setup", "answer"):
            own = public.players[seat].blocks
            heights = sorted(set(own if public.phase == "setup" else public.box))
            yield Line(self.say(f"decide.{public.phase}", who=who), "little")
            yield hint(self.say("hint.block", heights=self.words.join(heights, "or")))
            if public.phase == "setup" and 0 < len(own) < len(self.game.components.box.blocks):
                yield hint(self.say("hint.undo"))
        elif public.phase == "roll":
            yield Line(self.say("turn", who=who), "little")
            yield hint(self.say("hint.roll"))
            if public.players[seat].zipline == "held":
                yield hint(self.say("hint.zipline_tap" if self.scene.may_tap else "hint.zipline"))
        elif public.phase == "aim":
            yield Line(self.say("decide.aim", who=who), "little")
            yield hint(self.say("hint.browse"))
        elif not public.moves:
            yield Line(self.say(f"decide.{'ladder_only' if public.ladder_moves else 'stuck'}"), "little")
        elif public.may_stay:
            yield hint(self.say("hint.move"))
            if self.scene.has_real_die and not public.tailwind:
                yield hint(self.say("hint.wrong_die"))
        else:
            yield Line(self.say("decide.must_leave", who=who), "little")

    def phone_decision(self, seat: str) -> Iterator[Line]:
        if self.public.phase != "move":
            yield from super().phone_decision(seat)

    def action(self, action: str) -> str:
        verb, *words = action.split()
        if verb != "play":
            return super().action(action)
        card = card_name(self.game.components.cards[words[0]], self.words)
        if words[1:]:
            return self.say("action.play_on", card=card, target=self.who(words[1]))
        return self.say("action.play", card=card)

    def menu_word(self, word: str, path: Sequence[str]) -> str:
        match path:
            case ["play"]:
                card = self.game.components.cards[word]
                return f"{card_name(card, self.words)}. {card_effect(card, self.words)}"
            case ["play", _] | [] if word in self.public.pawns:
                return self.say("against", who=self.who(word))
            case ["block"]:
                return self.say("menu.height", word=word)
            case ["block", _] | ["zipline"] if word.isalpha():
                return self.say("menu.column", word=word)
            case ["zipline", *_] if "-" in word:
                return self.say("between", ends=word.split("-"))
            case ["move"] if word in self.public.ladder_moves:
                return self.say("with_ladder", square=word)
        return super().menu_word(word, path)

    def choosing(self, path: Sequence[str]) -> Iterator[Line]:
        keys = {1: ["what", "column"], 2: ["pair"]}[len(path)] if path and path[0] == "zipline" else []
        for key in [*keys, "tap"] if keys and self.scene.may_tap else keys:
            yield Line(self.say(f"zipline.{key}"), after_ms=_AFTER_A_WORD_MS)

    def answer(self, answer: Answer) -> str:
        if self._asks_height():
            return self.say("menu.height", word=answer.action.split()[1]).lower()
        return super().answer(answer)

    def question(self, likely: Answer | None) -> tuple[str, str]:
        answers = self.scene.prompt.answers
        who = self.who(answers[0].seat)
        if self._asks_height():
            asked = self.say("question.height", who=who, square=answers[0].squares[0])
            if likely is None:
                return asked, self.say("question.open")
            return asked, self.say("question.tallest", answer=self.answer(likely))
        if any(answer.amends or not answer.action.startswith("move ") for answer in answers):
            return super().question(likely)
        if likely is None:
            return self.say("question.where", who=who), self.say("question.squares")
        key = "there_by_ladder" if likely.price else "there"
        return self.say(f"question.{key}", who=who, square=likely.squares[0]), self.say("question.yes")

    def look(self, seat: str) -> str:
        return self.say("look_at_cards" if self.public.round else "look_at_mission", who=self.who(seat))

    def standings(self) -> Iterator[str]:
        yield self.say("scoreboard")
        for seat, player in self.public.players.items():
            goods = [self.say("has.ladders", n=player.ladders)] if player.ladders else []
            goods += [self.say("has.cards", n=player.cards)] if player.cards else []
            goods += [self.say("has.key")] if player.found else []
            goods += [self.say("has.zipline")] if player.zipline == "held" else []
            key = "standing" if goods else "standing_bare"
            yield self.say(key, who=self.who(seat), square=self.public.pawns[seat], goods=goods)

    def result(self) -> Iterator[Line]:
        yield headline(self.say("event.won", who=self.winners()), "win")

    def story(self) -> Sequence[str]:
        return [*self.say("lesson.story").splitlines(), self.say("how.story")]

    def lessons(self) -> Iterator[Lesson]:
        scene, public, seat = self.scene, self.public, self.public.turn
        if seat is None:
            return
        is_building = public.phase == "setup" and (scene.waiting == "bot" or public.blocks)
        if scene.waiting in ("decide", "phone"):
            names = [*_rules_that_matter(self.game, public, seat)]
        elif is_building and not scene.is_person(seat) and scene.has_pieces:
            # People put a bot's blocks down for it, and should first know why.
            names = ["blocks", "bots"]
        else:
            return
        # What to press differs between a phone and the board's buttons.
        means = "board" if scene.has_buttons and not scene.has_phone(seat) else "phone"
        blocks = public.players[seat].blocks
        for name in names:
            rule = self.first([f"lesson.{name}"], "")
            how = self.first([f"how.{means}.{name}", f"how.{name}"], "", blocks=blocks, n=len(blocks))
            yield Lesson(name, [*rule.splitlines(), *how.splitlines()])

    def _card_news(self, event: Event) -> Iterator[Line]:
        card, target = self.game.components.cards[event.args["card"]], event.args.get("target")
        values = self.values(event.args) | {"card": card_name(card, self.words)}
        is_aimed = card.target == "rival" and target
        if event.code == "card_played" and card.keep is None:
            # Its name and effect were said as it was drawn.
            yield headline(self.say("event.card_aimed", **values))
            return
        yield headline(self.say(f"event.{event.code}{'_on' if is_aimed else ''}", **values), "card")
        effect = "lose_ladders" if card.amount < 0 else card.effect
        subject = (
            values["target"] if is_aimed else values["who"] if card.target == "self" else self.say("a_rival")
        )
        yield headline(self.say(f"card_does.{effect}", who=subject, n=abs(card.amount)))

    def _asks_height(self) -> bool:
        answers = self.scene.prompt.answers
        places = {(answer.seat, answer.squares, answer.amends) for answer in answers}
        return len(places) == 1 and all(answer.action.startswith("block ") for answer in answers)


PHRASING = RacePhrasing


def _rules_that_matter(race: Race, public: Public, seat: Seat) -> Iterator[str]:
    """Yields the rules to teach the seat to decide, in order. Only the public view is read."""
    player = public.players[seat]
    if public.phase == "answer":
        yield "answer"
    if not player.found and (public.phase == "setup" or public.round):
        yield "mission"
    if public.phase == "setup":
        yield from ("blocks", "own_blocks", "placing")
    elif public.phase == "roll":
        yield "roll"
        if player.found:
            yield "door"
        if player.zipline == "held":
            yield "zipline"
        if player.cards:
            yield "kept_card"
    elif public.phase == "move":
        yield from _rules_of_moving(race, public, seat)


def _rules_of_moving(race: Race, public: Public, seat: Seat) -> Iterator[str]:
    city, player, here = race.city, public.players[seat], public.pawns[seat]
    in_reach = {*public.moves, *public.ladder_moves}
    yield "moving"
    if public.ladder_moves:
        yield "orange"
    yield from ("points", "parity")
    # That is enough for a first move, unless the pawn is stuck.
    has_room = public.round > 1 or not public.moves
    tall = mask_of(public.blocks) | sum(city.printed.values())
    if has_room and tall & bare_grid(city).around(mask_of((here, *public.moves))):
        yield "heights"
    if has_room and public.ladder_moves:
        yield "ladders"
    if not public.may_stay:
        yield "must_leave"
    elif not public.moves or public.round >= _STAYING_BY_ROUND:
        yield "staying"
    # Every square that could hide the key counts, so that nobody can guess which one does.
    if not player.found and in_reach & set(race.missions[seat]):
        yield "key"
    if city.mysteries & mask_of(in_reach):
        yield "mystery"
    if any(end in in_reach or end == here for ends in public.ziplines for end in ends):
        yield "riding"
    if player.found and DOORSTEPS & mask_of((here, *in_reach)):
        yield "doorstep"
