"""`lumiboard moves`: where may a pawn go? One JSON line in, one out."""

import codecs
import json
import re
import sys
from collections.abc import Iterator
from typing import Annotated, BinaryIO

import msgspec

from controller.commands.flags import MapFile
from engine.errors import LumiboardError
from engine.quartier.files import default_components
from engine.quartier.files.city import read_rows
from engine.quartier.files.scenario import check_blocks, check_ziplines
from engine.quartier.rules.actions import names_in
from engine.quartier.rules.city import CENTRE_SQUARES, City
from engine.quartier.rules.terrain import DOOR_FACE, Terrain
from engine.squares import INDEX, Square, mask_of, parse_square

MAX_LINE_BYTES = 64 * 1024
_EXAMPLE = '{"from": "A1", "roll": 3}'
_FIELDS = {
    "from": 'a square, such as "A1"',
    "roll": "a whole number from 1 to 6",
    "points": "a whole number from 0 to 99",
    "blocks": 'heights from 2 to 6 by square, such as {"B2": 4}',
    "ziplines": 'a list of pairs of squares, such as [["C2", "E2"]]',
    "pawns": 'a list of squares, such as ["B1", "P16"]',
    "key": "true or false",
    "ladder": "true or false",
}


class _Question(msgspec.Struct, forbid_unknown_fields=True, rename={"start": "from"}):
    """One line of input. Numbers are floats, because some programs write 3 as 3.0."""

    start: str
    roll: Annotated[float, msgspec.Meta(ge=1, le=6, multiple_of=1)]
    points: Annotated[float, msgspec.Meta(ge=0, le=99, multiple_of=1)] | None = None
    blocks: dict[str, Annotated[float, msgspec.Meta(ge=2, le=6, multiple_of=1)]] | None = None
    ziplines: list[tuple[str, str]] | None = None
    pawns: list[str] | None = None
    key: bool | None = None
    ladder: bool | None = None


def command(city_file: MapFile = None) -> None:
    """Say where a pawn may go: one JSON line in, such as {"from": "A1", "roll": 3}, and one out.

    A line may also give points, blocks, ziplines, pawns, key and ladder.
    """
    city = City(read_rows(city_file)) if city_file else default_components().city
    if sys.stdin is None:
        raise LumiboardError(f"Standard input is closed: pipe in lines such as {_EXAMPLE}.")
    first_fault, faults = "", 0
    for number, line in enumerate(_lines(sys.stdin.buffer), 1):
        if not line.strip():
            continue
        try:
            answer: dict[str, object] = {"to": _destinations(city, _parse(line))}
        except LumiboardError as error:
            answer = {"error": str(error)}
            first_fault, faults = first_fault or f"Line {number}: {error}", faults + 1
        print(json.dumps(answer), flush=True)
    if faults:
        raise LumiboardError(first_fault + (f" Bad lines in all: {faults}." if faults > 1 else ""))


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Yields each line. One over the limit is cut just past it, so memory stays bounded."""
    while line := stream.readline(MAX_LINE_BYTES + 1):
        yield line if len(line) > MAX_LINE_BYTES else line.removeprefix(codecs.BOM_UTF8)
        while len(line) > MAX_LINE_BYTES and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE_BYTES + 1)


def _parse(line: bytes) -> _Question:
    if len(line) > MAX_LINE_BYTES:
        raise LumiboardError(f"The line is over {MAX_LINE_BYTES // 1024} KiB: ask one question a line.")
    if b"\0" in line:
        raise LumiboardError("The line is not UTF-8 text: send it as UTF-8, not UTF-16.")
    try:
        return msgspec.json.decode(line, type=_Question)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise LumiboardError(_in_plain_words(ascii(str(error))[1:-1])) from None


def _in_plain_words(cause: str) -> str:
    if unknown := re.match("Object contains unknown field (.*)", cause):
        return f"{unknown[1]:.40} is no field: use {', '.join(_FIELDS)}."
    if missing := re.match(r"Object missing required field `(\w+)", cause):
        return f"`{missing[1]}` is missing: give {_FIELDS[missing[1]]}."
    if wrong := re.search(r" - at `\$\.(\w+)", cause):
        return f"`{wrong[1]}` is wrong: give {_FIELDS[wrong[1]]}."
    return f"{cause:.200}. Write one object a line, such as {_EXAMPLE}."


def _destinations(city: City, question: _Question) -> tuple[Square, ...]:
    blocks: dict[Square, int] = {}
    for name, height in (question.blocks or {}).items():
        square = parse_square(name)
        if blocks.setdefault(square, int(height)) != height:
            raise LumiboardError(f"{square} has two blocks: keep one.")
    terrain = Terrain(city, check_blocks(city, blocks), check_ziplines(city, question.ziplines or ()))
    walks, climbs = terrain.destinations(
        INDEX[_standing_place(question.start)],
        int(question.roll),
        int(question.roll if question.points is None else question.points),
        pawns=mask_of(map(_standing_place, question.pawns or ())),
        ladder=bool(question.ladder),
        enters=bool(question.key) and question.roll == DOOR_FACE,
    )
    return names_in(walks | climbs)


def _standing_place(name: str) -> Square:
    square = parse_square(name)
    if square in CENTRE_SQUARES:
        raise LumiboardError(f"{square} is in the centre, where the race is over: put the pawn elsewhere.")
    return square
