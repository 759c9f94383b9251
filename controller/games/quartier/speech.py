"""The race in spoken words, with the lessons of a guided race. Their words are in words/*/lessons.toml."""

from collections.abc import Iterable, Iterator, Sequence

from controller.api.speech import Lesson, Line, Phrasing, headline, hint
from controller.config.devices import Talk
from controller.games.quartier.cards import card_effect, card_name
from controller.games.quartier.guide import rules_ahead, rules_now
from controller.payloads import Answer
from engine.protocol import Event, Seat
from engine.quartier import Race
from engine.quartier.rules.city import CENTRE, DOORSTEPS
from engine.quartier.rules.position import FIRST_BATCH
from engine.quartier.rules.terrain import DOOR_FACE
from engine.quartier.views import Public
from engine.squares import Square, mask_of

_AFTER_A_WORD_MS = 600


class RacePhrasing(Phrasing):
    """Says rolls, moves and cards, and teaches the rules in a guided race."""

    has_guide = skips_long_bot_news = True
    game: Race
    public: Public

    def event(self, event: Event) -> Iterable[Line]:
        code, args, values = event.code, event.args, self.values(event.args)
        seat = args.get("seat", "")
        is_person = self.scene.is_person(seat)
        # A pawn of light is easier to watch than to hear about.
        is_light = not is_person and any(piece.label == seat for piece in self.scene.light_pieces)
        talk: Talk = "all" if is_light else "normal"
        match code:
            case "won":
                return []
            case "mission_drawn" | "race_started" | "deck_rebuilt" | "first_player":
                return [Line(self.say(f"event.{code}", **values), "all")]
            case "blocks_spread":
                means = {self.means(each) for each in self.public.players if self.scene.is_person(each)}
                is_told = means and not self.scene.is_guided
                return [headline(self.say(f"find_key.{min(means)}"))] if is_told else []
            case "rolled":
                key = "rolled" if args["points"] == args["die"] else "rolled_points"
                return [Line(self.say(f"event.{key}", **values), "little" if is_person else talk, "roll")]
            case "door_shut" if is_person:
                key = "eased" if self.public.door_eases else "shut"
                return [Line(self.say(f"door.{key}", number=self._door_number(args["needs"])), "little")]
            case "door_shut":
                return [Line(self.say("door.shut_for", **values))]
            case "moved":
                text = self.say(f"event.{'climbed' if args['ladder'] else 'moved'}", **values)
                if self._is_at_door(seat, args["to"]) and not self._is_at_door(seat, args["from"]):
                    number = self._door_number(self.public.players[seat].door)
                    door = self.say(f"door.{'reached' if is_person else 'near'}", **values, number=number)
                    return [Line(text, talk, "done"), headline(door)]
                return [Line(text, talk, "done")]
            case "stayed":
                return [Line(self.say("event.stayed", **values), talk)]
            case "zipline_placed" if is_light:
                return [Line(self.say("zipline.strung", **values), sound="done")]
            case "zipline_placed":
                return [headline(self.say("event.zipline_placed", **values), "done")]
            case "block_placed":
                return [Line(self.say("event.block_placed", **values), talk, "done")]
            case "key_found":
                door = self.say("door.ahead", number=self._door_number(self.public.players[seat].door))
                return [
                    headline(self.say("event.key_found", **values), "prize"),
                    *[headline(door)] * is_person,
                ]
            case "card_kept" if is_light:
                return [headline(self.say("card_in_brief.kept", **values), "card")]
            case "card_kept":
                return [headline(self.say("event.card_kept", **values), "card")]
            case "card_drawn" | "card_played":
                return self._card_news(event, is_light)
            case "turn_missed":
                return [headline(self.say("event.turn_missed", **values))]
        return super().event(event)

    def decision(self, seat: str) -> Iterator[Line]:
        public, who = self.public, self.who(seat)
        player, is_at_door = public.players[seat], self._is_at_door(seat, public.pawns[seat])
        if public.phase in ("setup", "answer"):
            own = player.blocks
            heights = sorted(set(own if public.phase == "setup" else public.box))
            yield Line(self._blocks_to_place(seat), "little")
            yield hint(self.say("hint.block", heights=self.words.join(heights, "or")))._replace(about="block")
            if public.phase == "setup" and 0 < len(own) < len(self.game.components.box.blocks):
                yield hint(self.say("hint.undo"))
        elif public.phase == "roll":
            number = self._door_number(player.door)
            yield Line(self.say("door.turn" if is_at_door else "turn", who=who, number=number), "little")
            is_first_roll = self.scene.is_guided and public.round == 1
            yield Line(self.say("hint.roll")) if is_first_roll else hint(self.say("hint.roll"))
            if self.scene.look == seat and not self.look(seat):
                yield hint(self.say("look_at_mission", who=who))
            if player.zipline == "held":
                yield hint(self.say("hint.zipline_tap" if self.scene.may_tap else "hint.zipline"))
        elif public.phase == "aim":
            yield Line(self.say("decide.aim", who=who), "little")
            yield hint(self.say("hint.browse"))
        elif mask_of(public.moves) & CENTRE:
            yield Line(self.say("door.open"), "little")
        elif is_at_door and public.may_stay:
            yield Line(self.say("door.ok_stays" if public.door_shut else "door.menu_stays"), "little")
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
        elif mask_of(self.public.moves) & CENTRE:
            yield Line(self.say("door.open"), "little")
        elif self.public.door_shut and self.public.may_stay:
            yield Line(self.say("door.phone_stays"), "little")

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
        if self.public.players[seat].cards:
            return self.say("look_at_cards", who=self.who(seat))
        is_told = self.scene.is_guided or self.game.options["setup"] == "quick"
        return "" if is_told else self.say("look_at_mission", who=self.who(seat))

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
        return [self.say("lesson.story")]

    def lessons(self) -> Iterator[Lesson]:
        public, turn = self.public, self.public.turn or ""
        if self.scene.is_person(turn):
            yield from (self.lesson(name, turn) for name in rules_now(self.game, public, turn))
        # A roll comes too soon for a sentence.
        if not (self.scene.is_person(turn) and public.phase == "roll"):
            people = [seat for seat in public.players if self.scene.is_person(seat)]
            for seat in self.learners():
                yield from (self.lesson(name, seat) for name in rules_ahead(self.game, public, seat, people))

    def _blocks_to_place(self, seat: Seat) -> str:
        if self.public.phase == "answer":
            return self.say("decide.answer", who=self.who(seat))
        left = len(self.public.players[seat].blocks)
        placed = len(self.game.components.box.blocks) - left
        count = min(left, FIRST_BATCH - placed) if placed < FIRST_BATCH else left
        key = "setup" if placed in (0, FIRST_BATCH) else "setup_more"
        return self.say(f"decide.{key}", who=self.who(seat), n=count)

    def _is_at_door(self, seat: Seat, square: Square) -> bool:
        return bool(self.public.players[seat].found and mask_of([square]) & DOORSTEPS)

    def _door_number(self, least: int) -> str:
        return self.say("door.exactly" if least == DOOR_FACE else "door.at_least", n=least)

    def _card_news(self, event: Event, is_light: bool) -> Iterator[Line]:
        card, target = self.game.components.cards[event.args["card"]], event.args.get("target")
        values = self.values(event.args) | {"card": card_name(card, self.words)}
        is_aimed = card.target == "rival" and target
        if event.code == "card_played" and card.keep is None:
            # Its name and effect were said as it was drawn.
            yield headline(self.say("event.card_aimed", **values))
            return
        if is_light and not (is_aimed and self.scene.is_person(is_aimed)):
            yield headline(self.say(f"card_in_brief.{event.code}", **values), "card")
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
