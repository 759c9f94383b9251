"""All that speech may know. Secrets are kept out of what is said by never being in here."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from controller.config.devices import Talk
from controller.model.records import TableRecord
from controller.payloads import Prompt, PromptCode, SeatInfo
from controller.present.scene import Happening, Scene
from engine.protocol import Game
from engine.tabletop import Offer


class PublicScene(NamedTuple):
    """The table as anyone in the room sees it."""

    game: Game
    public: Any
    """The game's public view, or None in the lobby."""
    seats: Mapping[str, SeatInfo]
    prompt: Prompt
    waiting: PromptCode
    """What the prompt's code would be if the sensors answered."""
    offers: Sequence[Offer]
    happenings: Sequence[Happening]
    refused_at: int | None
    refusal: str
    scoreboard: bool
    present: str | None
    """The word of the menu that the table is set to."""
    look: str | None
    """A seat that has yet to look at what it was dealt."""
    may_tap: bool
    is_asleep: bool
    has_buttons: bool
    has_pieces: bool
    """Moves can be made by hand."""
    match: int | None
    seq: int
    has_pieces_to_carry: bool
    """The record has moved pieces that hands have yet to."""
    has_unseen_carry: bool
    """No sensor will see one of them arrive."""
    has_real_die: bool
    is_guided: bool
    talk: Talk | None
    """As chosen at the table, if it has been."""

    @property
    def is_choosing(self) -> bool:
        return self.prompt.menu is not None and self.prompt.menu.cursor is not None

    def is_person(self, seat: str) -> bool:
        return seat in self.seats and self.seats[seat].holder != "bot"

    def has_phone(self, seat: str) -> bool:
        return seat in self.seats and self.seats[seat].holder == "phone"


def public_scene_of(scene: Scene, record: TableRecord) -> PublicScene:
    """Copies what is public, field by field, so that a secret added to the scene stays out."""
    return PublicScene(
        game=scene.game,
        public=scene.public,
        seats=scene.seats,
        prompt=scene.prompt,
        waiting=(scene.prompt.code == "outage" and scene.waiting) or scene.prompt.code,
        offers=scene.offers,
        happenings=scene.happenings,
        refused_at=scene.refused_at,
        refusal=scene.refusal,
        scoreboard=scene.scoreboard,
        present=scene.present,
        look=scene.look,
        may_tap=scene.may_tap,
        is_asleep=scene.rest == "asleep",
        has_buttons=scene.has_buttons,
        has_pieces=not scene.draws_pieces and scene.prompt.code != "outage",
        match=record.match,
        seq=record.seq,
        has_pieces_to_carry=bool(record.errands),
        has_unseen_carry=any(errand.unseen for errand in record.errands),
        has_real_die=record.real_die,
        is_guided=record.guided and scene.public is not None,
        talk=record.talk,
    )
