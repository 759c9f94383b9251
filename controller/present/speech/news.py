"""What has just happened, in words."""

from collections.abc import Iterable

from controller.present.speech.lines import Line, headline
from controller.present.speech.menus import game_name
from controller.present.speech.phrasing import Phrasing
from engine.protocol import RESERVED_EVENTS, Event


def news_lines(phrasing: Phrasing, event: Event) -> Iterable[Line]:
    """The table's own events are worded here, and the rest by the game."""
    say, args = phrasing.say, event.args
    values = phrasing.values(args)
    match event.code:
        case "match_started":
            return [
                headline(say("event.match_started", game=game_name(args["game"], phrasing.words.language)))
            ]
        case "joined":
            name, colour = args["name"] or say("prompt.someone"), say(f"colour.{args['seat']}")
            return [Line(say("event.joined", name=name, colour=colour), sound="done")]
        case "seat_changed":
            # In the lobby, the cue says who plays.
            key = "bot" if args["holder"] == "bot" else "person"
            return [Line(say(f"seat_changed.{key}", **values))] if phrasing.public else []
        case "undone":
            key = "entry_undone" if phrasing.scene.waiting in ("die", "card") else "undone"
            return [Line(say(f"event.{key}", who=values["who"]), "little")]
        case "abandon_voted" | "shelve_voted" if not args["agree"]:
            return [Line(say("event.abandon_withdrawn", **values))]
        case "resumed" | "renamed":
            return []
    if event.code in RESERVED_EVENTS or phrasing.public is None:
        return [Line(phrasing.first([f"event.{event.code}"], "", **values))]
    return phrasing.event(event)
