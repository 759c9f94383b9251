"""What the simulator's page tells a player that no topic says. None of it is secret."""

from typing import Self

from msgspec import Struct

from controller.present.scene import Scene


class Hints(Struct, frozen=True):
    """What someone who sits at a real board sees for themselves."""

    language: str = "en"
    """That of the lights and the voice."""
    is_asleep: bool = False
    is_peek_open: bool = False
    """The warning is over, and the lights show the secrets."""
    looked: frozenset[str] = frozenset()
    """The seats that have peeked in this match."""
    turn: str | None = None
    """Whose moves follow. A page gets the prompt by another line, so the two may differ for an instant."""
    to_place: frozenset[tuple[str, str]] = frozenset()
    """The kind and the label of each piece that may now be played from the box."""
    to_move: frozenset[tuple[str, str]] = frozenset()
    """The same for the pieces on the board."""
    movable: frozenset[str] = frozenset()
    """The spots on which they stand."""
    light_to_move: frozenset[tuple[str, str]] = frozenset()
    """The kind and the label of each piece of light that may move, which no hand can lift."""
    to_tap: frozenset[str] = frozenset()
    """The squares on which a tap would help to choose a move."""

    def following(self, scene: Scene, *, is_new_match: bool) -> Self:
        """Returns the hints for a later scene."""
        peeker = {scene.prompt.seat} if scene.prompt.seat and scene.peek is not None else set()
        lifted = {offer.lift for offer in scene.offers if offer.lift}
        by_hand = scene.hand_offers
        tapped = (offer.spots for offer in scene.offers if scene.may_tap and not offer.drop)
        return type(self)(
            language=scene.language,
            is_asleep=scene.rest == "asleep",
            is_peek_open=bool(peeker),
            looked=frozenset(peeker if is_new_match else self.looked | peeker),
            turn=scene.public.turn if scene.public else None,
            to_place=frozenset(offer.drop[:2] for offer in by_hand if offer.drop and not offer.lift),
            to_move=frozenset(offer.lift[:2] for offer in by_hand if offer.lift),
            movable=frozenset(offer.lift.spot for offer in by_hand if offer.lift),
            light_to_move=frozenset(piece[:2] for piece in lifted & scene.light_pieces),
            to_tap=frozenset(spot for spots in tapped for spot in spots),
        )
