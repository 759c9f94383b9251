"""The cards and the castle as values, exactly as the data file gives them."""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

FORMAT: Final = 1

Amount = Annotated[int, Meta(ge=0, le=99)]
TokenCount = Annotated[int, Meta(ge=1, le=12)]
Text = Annotated[str, Meta(min_length=1, max_length=40)]
EffectName = Literal["gain", "stock", "buy", "gold", "sell", "swap", "tokens", "convert"]


class _Entry(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the data file."""


class Effect(_Entry, frozen=True):
    """What a building does for a player. It is one of:

    gain     take `cubes` and `deniers`
    stock    take the one cube in `cubes` from the card's stock
    buy      buy cubes other than gold, at `prices`
    gold     buy gold, at `prices`
    sell     sell one cube for `deniers`
    swap     swap one cube for one gold
    tokens   buy castle tokens, at `prices`
    convert  pay `cubes` to turn one of your buildings into a residence
    """

    effect: EffectName
    cubes: str = ""
    deniers: Amount = 0
    prices: Annotated[tuple[Amount, ...], Meta(max_length=4)] = ()
    """The deniers for one, for two, and so on."""


class Name(_Entry, frozen=True):
    """A card's name in each language."""

    en: Text
    fr: Text


class Income(_Entry, frozen=True):
    """What a building adds to its owner's income."""

    deniers: Amount = 0
    cards: Annotated[int, Meta(ge=0, le=3)] = 0


class Card(_Entry, frozen=True):
    """One building, with its cost and its effects."""

    name: Name
    kind: Literal["neutral", "building", "prestige"]
    cost: str = ""
    points: Amount = 0
    primary: Effect | None = None
    secondary: Effect | None = None
    income: Income = Income()
    advanced: bool = False
    """Only the advanced game has it."""
    last: bool = False
    """The neutral card that always ends the first road."""
    assumed: tuple[Literal["cost", "points", "primary", "secondary", "income"], ...] = ()
    """The entries that are guesses."""


class CastlePart(_Entry, frozen=True):
    """The tokens of one part of the castle."""

    points: Amount
    tokens: tuple[TokenCount, TokenCount, TokenCount]
    """With 2, 3 and 4 players."""


class CastleParts(_Entry, frozen=True):
    """The three parts of the castle."""

    dungeon: CastlePart
    walls: CastlePart
    towers: CastlePart


class Box(Struct, frozen=True):
    """The whole data file: the stock, the castle and the cards."""

    stock: tuple[Amount, Amount, Amount]
    """With 2, 3 and 4 players."""
    castle: CastleParts
    cards: dict[str, Card]
