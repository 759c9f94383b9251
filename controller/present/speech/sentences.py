"""What the board has to say: the news, its answer to a press or a mistake, and its cue for what to do."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from controller.model import extras
from controller.payloads import Claim, Fix, Menu, Refusal, SeatInfo
from controller.present.scene import PublicScene
from controller.present.speech.phrasing import Line, Phrasing, headline, hint, sentence
from controller.words.catalogue import plain_words
from engine import game_type
from engine.protocol import RESERVED_EVENTS, SEATS, Event
from engine.tabletop import Reason

_GLANCE_MS = 500
"""What lasts less than this is not worth a word, such as a pawn that is counted along its way."""
_TIME_TO_CARRY_MS = 2500
_OK_FALLBACK_MS = 6000
_SENSOR_DOUBT_MS = 15_000
_MOST_NAMED_PIECES = 2


def news_lines(phrasing: Phrasing, event: Event) -> Iterable[Line]:
    """Returns what to say of an event. The table's own are worded here, and the rest by the game."""
    if event.code not in RESERVED_EVENTS and phrasing.public is not None:
        return phrasing.event(event)
    # The table's news is rare, and no piece shows it.
    return [line._replace(keeps=True) for line in _table_news(phrasing, event)]


def _table_news(phrasing: Phrasing, event: Event) -> list[Line]:
    say, args = phrasing.say, event.args
    values = phrasing.values(args)
    match event.code:
        case "match_started" if phrasing.scene.is_guided and phrasing.story():
            return []
        case "match_started":
            return [headline(say("event.match_started", game=_game_name(phrasing, args["game"])))]
        case "joined":
            name, colour = args["name"] or say("prompt.someone"), say(f"colour.{args['seat']}")
            return [Line(say("event.joined", name=name, colour=colour), sound="done")]
        case "seat_changed":
            # In the lobby, the cue says who plays.
            key = "bot" if args["holder"] == "bot" else "person"
            return [Line(say(f"seat_changed.{key}", **values))] if phrasing.public else []
        case "undone" if args.get("is_reply"):
            return []
        case "undone":
            key = "entry_undone" if phrasing.scene.waiting in ("die", "card") else "undone"
            return [Line(say(f"event.{key}", who=values["who"]), "little")]
        case "abandon_voted" | "shelve_voted" if not args["agree"]:
            return [Line(say("event.abandon_withdrawn", **values))]
        case "masked":
            values["squares"] = list(
                dict.fromkeys(phrasing.scene.grid.name(each) or each for each in args["squares"])
            )
        case "resumed" | "renamed":
            return []
    return [Line(phrasing.first([f"event.{event.code}"], "", **values))]


def ending_lines(phrasing: Phrasing) -> Iterator[Line]:
    """Yields the result, the order of finishing and the evening's score."""
    yield from phrasing.result()
    yield from phrasing.runners_up()
    wins = {seat: held.wins for seat, held in phrasing.scene.seats.items() if held.wins}
    if wins:
        ranked = sorted(wins, key=lambda seat: -wins[seat])
        scores = [phrasing.say("evening.wins", who=phrasing.who(seat), n=wins[seat]) for seat in ranked]
        yield headline(phrasing.say("evening.score", scores=scores))


def answer_lines(before: PublicScene, phrasing: Phrasing) -> Iterable[Line]:
    """Yields the answer to what somebody at the board has just asked for, or done wrong."""
    scene, say = phrasing.scene, phrasing.say
    prompt, menu = scene.prompt, scene.prompt.menu
    if scene.refused_at != before.refused_at:
        keys = [f"refused.{scene.refusal}", f"error.{scene.refusal}"]
        yield Line(phrasing.first(keys, say("refused.nothing")), "little", "wrong")
    elif prompt.code == "peek" and prompt.seat:
        if before.prompt.code != "peek":
            yield headline(say("prompt.peek", who=phrasing.who(prompt.seat)))
    elif menu and menu.cursor is not None:
        if menu != before.prompt.menu:
            word = sentence(_menu_word(phrasing, menu, menu.options[menu.cursor]))
            if menu.path and menu.options[menu.cursor] == scene.present:
                word = say("menu_present", word=word)
            if prompt.seating:
                word = " ".join((word, *(_sitter(phrasing, *each) for each in prompt.seating.items())))
            is_opening = prompt.code == "menu" != before.prompt.code
            yield Line(say("menu_opened", word=word) if is_opening else word, "little")
    elif before.is_choosing and (prompt.code == "lobby" or before.prompt.code == "menu"):
        if scene.seq != before.seq:
            yield Line(say("chosen"), sound="done")
        elif prompt.code not in ("address", "password", "off"):
            yield Line(say("menu_closed"))
    elif scene.scoreboard and not before.scoreboard:
        yield from (Line(text, "little") for text in phrasing.standings())
    elif _has_new_mistake(before, scene):
        yield Line(_refusal(phrasing, prompt.refusal) if prompt.refusal else "", "little", "wrong")


def _menu_word(phrasing: Phrasing, menu: Menu, word: str) -> str:
    """Returns a word of the buttons' menu as it is said. The game words those of its own menu."""
    prompt = phrasing.scene.prompt
    if prompt.code in ("lobby", "menu", "over") or phrasing.public is None:
        return _table_word(phrasing, menu, word)
    if not menu.path:
        if answer := next((each for each in prompt.answers if each.word == word), None):
            return phrasing.answer(answer)
        # A move that no sensor can see is offered whole.
        if " " in word:
            price = next((offer.price for offer in phrasing.scene.offers if offer.action == word), None)
            return phrasing.priced(phrasing.action(word), price)
    return phrasing.menu_word(word, menu.path)


def _table_word(phrasing: Phrasing, menu: Menu, word: str) -> str:
    if phrase := menu.phrases.get(word):
        if phrase.game:
            return _game_name(phrasing, phrase.game)
        return phrasing.first([phrase.key], plain_words(word), n=phrase.n)
    if word in SEATS:
        return phrasing.say(f"seat.{word}")
    if menu.path == ("mask",):
        return phrasing.scene.grid.name(word) or word
    return phrasing.first([".".join(("menu", *menu.path[:1], word))], plain_words(word))


def _sitter(phrasing: Phrasing, seat: str, info: SeatInfo) -> str:
    who = info.name or phrasing.say(f"sitter.{'bot' if info.level else 'person'}")
    return phrasing.say("by_player", who=phrasing.say(f"seat.{seat}"), what=f"{who}.")


def _game_name(phrasing: Phrasing, game: str) -> str:
    return extras.words(game, phrasing.words.language).first(["name"], plain_words(game))


def _has_new_mistake(before: PublicScene, scene: PublicScene) -> bool:
    """Returns whether a piece has just been misplaced, or has gone from one wrong square to another."""

    def is_wrong(at: PublicScene) -> bool:
        return at.prompt.code == "fix" or (bool(at.prompt.fixes) and not at.has_pieces_to_carry)

    fixes = scene.prompt.fixes
    is_tap = scene.may_tap and not any(fix.target for fix in fixes)
    if is_tap or not (scene.public and fixes and is_wrong(scene)):
        return False
    was_there = fixes[0].source in [fix.source for fix in before.prompt.fixes]
    return not is_wrong(before) or (len(fixes) == 1 and bool(fixes[0].source) and not was_there)


def _refusal(phrasing: Phrasing, refusal: Refusal) -> str:
    kind, _, code = refusal.code.partition(".")
    if kind == "reason":
        return phrasing.refusal(Reason(code, refusal.args)) or phrasing.say("wrong.place")
    return phrasing.say(refusal.code, **phrasing.values(refusal.args))


def cue_lines(phrasing: Phrasing, *, is_announced: bool) -> Iterator[Line]:
    """Yields what the board is waiting for.

    `is_announced` means that the news has told of the move to be carried out, so the cue can wait.
    """
    scene, say = phrasing.scene, phrasing.say
    prompt, seat = scene.prompt, scene.prompt.seat or ""
    if prompt.claim:
        yield Line(_claim(phrasing, prompt.claim), "little", "question", is_alert=True)
    for button in scene.stuck:
        yield Line(say(f"health.{button}_stuck"), "little", "wrong", is_alert=True)
    if scene.is_choosing:
        if prompt.fixes and prompt.code in ("decide", "die", "fix"):
            yield from _fix(phrasing, prompt.fixes[0], is_announced)
        is_the_games = scene.public is not None and prompt.code != "menu"
        yield from phrasing.choosing(prompt.menu.path) if prompt.menu and is_the_games else ()
        yield hint(say("hint.menu"))
        return
    if prompt.code == "outage":
        yield Line(say("outage"), "little", "wrong", is_alert=True)
    match scene.waiting:
        case "lobby":
            yield from _lobby(phrasing)
        case "decide" if scene.has_buttons and not prompt.answers:
            yield from _decision(phrasing, seat)
        case "decide" | "phone" if not prompt.answers:
            yield from phrasing.phone_decision(seat)
        case "die":
            yield Line(say("die", who=phrasing.who(seat)), "little")
            yield hint(say("hint.die_tap" if scene.may_tap else "hint.die"))
        case "look":
            yield from [Line(phrasing.look(seat), "little")] if scene.look else ()
            yield Line(say("hand_over", who=phrasing.who(seat)), "little", about=("hand_over", scene.look))
        case "countdown":
            yield from _countdown(phrasing)
        case "question":
            yield from _question(phrasing)
        case "over":
            yield Line(say("over.keep" if game_type(scene.game.name).keep_board else "over.plain"), "little")
        case "storage":
            yield Line(say("storage"), "little", "wrong", is_alert=True)
        case "address":
            yield Line(say("address", address=_address(phrasing)), "little", is_alert=True)
        case "decide" | "phone" | "bot" | "carry" | "fix" | "menu" | "peek" | "outage":
            pass
        case "card":
            yield Line(say("prompt.card", who=phrasing.who(seat)), "little")
            yield hint(say("hint.phone" if scene.has_phone(seat) else "hint.card"))
        case code:
            who = phrasing.who(seat) if seat else ""
            yield Line(phrasing.first([f"prompt.{code}"], "", who=who, detail=""), "little", is_alert=True)
    if prompt.fixes and prompt.code not in ("countdown", "question", "menu", "peek"):
        yield from _fix(phrasing, prompt.fixes[0], is_announced)


def _claim(phrasing: Phrasing, claim: Claim) -> str:
    say = phrasing.say
    asker = say("claim.named", name=claim.name) if claim.name else say("prompt.someone")
    what = "_and_".join(part for part in ("match", "seat") if getattr(claim, part))
    asked = say(
        f"claim.{what}", asker=asker, colour=claim.seat and say(f"seat.{claim.seat}"), match=claim.match
    )
    return f"{asked} {say('claim.by_code' if claim.needs_code else 'claim.by_ok')}"


def _lobby(phrasing: Phrasing) -> Iterator[Line]:
    scene, say = phrasing.scene, phrasing.say
    yield Line(say("lobby.game", game=_game_name(phrasing, scene.game.name)), "little")
    people = [phrasing.who(seat) for seat in scene.seats if scene.is_person(seat)]
    bots = [phrasing.who(seat) for seat in scene.seats if not scene.is_person(seat)]
    key = "mixed" if people and bots else "people" if people else "bots"
    yield Line(say(f"lobby.{key}", people=people, bots=bots), "little")
    is_open = any(held.holder == "open" for held in scene.seats.values())
    kind = game_type(scene.game.name)
    key = "phones" if is_open and kind.needs_phones else "start"
    yield Line(say(f"lobby.{key}"), "little", about=(key, scene.seq))
    if phrasing.has_guide and key == "start":
        yield Line(say("lobby.guide"))
    if kind.quick_options and scene.has_buttons and key == "start":
        yield Line(say("lobby.quick", n=1 + phrasing.has_guide))
    if scene.has_pieces and bots and key == "start":
        yield hint(say("lobby.corners"))


def _countdown(phrasing: Phrasing) -> Iterator[Line]:
    """Announces a countdown, but only for a move that its player may regret."""
    countdown = phrasing.scene.prompt.countdown
    if countdown and not countdown.action:
        yield Line(phrasing.say("prompt.taking_back"), after_ms=_GLANCE_MS, is_alert=True)
        return
    prices = {offer.action: offer.price for offer in phrasing.scene.offers if offer.drop}
    # Where every move has a price, nobody is surprised by one.
    if countdown and (price := prices.get(countdown.action)) and not all(prices.values()):
        yield Line(phrasing.say("costs", price=phrasing.price(*price)), after_ms=_GLANCE_MS, is_alert=True)


def _question(phrasing: Phrasing) -> Iterator[Line]:
    prompt = phrasing.scene.prompt
    likely = next((answer for answer in prompt.answers if answer.word == prompt.default), None)
    asked, how = phrasing.question(likely)
    yield Line(asked, "little", "question", is_alert=True, about=prompt.answers)
    yield Line(how, "little", is_alert=True)


def _decision(phrasing: Phrasing, seat: str) -> list[Line]:
    lines = list(phrasing.decision(seat))
    if phrasing.scene.look == seat:
        lines.append(Line(phrasing.look(seat), after_ms=_GLANCE_MS))
    return sorted(lines, key=lambda line: line.is_hint)


def _fix(phrasing: Phrasing, fix: Fix, is_announced: bool) -> Iterator[Line]:
    scene, prompt, say = phrasing.scene, phrasing.scene.prompt, phrasing.say
    source, target = (phrasing.place(squares) if squares else "" for squares in (fix.source, fix.target))
    verb = "carry" if source and target else "put" if target else "take"
    text = say(f"fix.{verb}", piece=phrasing.piece(fix), to=target, **{"from": source})
    takes_ok, is_carrying = prompt.default == "done", prompt.code == "carry"
    # After a while OK is offered for any piece, in case its sensor is dead. Few pieces really need it.
    needs_ok = takes_ok and (scene.has_unseen_carry or not scene.has_pieces)
    if needs_ok:
        text = say("fix.then_ok", fix=text)
    elif scene.may_tap and verb == "take":
        text = say("fix.end_tap", square=source)
    wait = 0 if not is_carrying else _TIME_TO_CARRY_MS if is_announced and not needs_ok else _GLANCE_MS
    if scene.has_pieces_to_carry and sum(not each.target for each in prompt.fixes) > _MOST_NAMED_PIECES:
        yield Line(say("fix.clear"), "little", after_ms=_TIME_TO_CARRY_MS if is_announced else 0)
        wait = _OK_FALLBACK_MS
    # Lifting the piece changes the words, but not what is asked.
    about = (fix.kind, fix.label, fix.target or fix.source, needs_ok)
    yield Line(text, "little", after_ms=wait, is_alert=not is_carrying, about=about)
    if takes_ok and not needs_ok:
        wait = _OK_FALLBACK_MS if is_carrying else _GLANCE_MS
        yield Line(say("fix.or_ok"), "little", after_ms=wait, is_alert=not is_carrying, about=(about, "ok"))
    # People clear or set up a board in their own time. A press shows that they think it done.
    has_tried = prompt.refusal is not None and prompt.refusal.code.startswith("refused.")
    if not needs_ok and (has_tried or not scene.has_pieces_to_carry):
        doubt = Line(say("hint.sensor"), after_ms=_SENSOR_DOUBT_MS, is_hint=True, is_alert=True)
        yield doubt._replace(about=prompt.fixes)


def _address(phrasing: Phrasing) -> str:
    """Returns the address as it is typed, with its punctuation in words."""
    url = phrasing.scene.prompt.detail
    typed = url.removeprefix("http://") if urlsplit(url).scheme == "http" else url
    marks = {".": "dot", ":": "colon", "/": "slash", "-": "dash"}
    parts = filter(None, re.split(r"([.:/-])", typed))
    return " ".join(phrasing.say(f"mark.{marks[part]}") if part in marks else part for part in parts)
