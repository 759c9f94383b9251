"""`lumiboard map`: check a city of your own, and see how it plays."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from rich.console import Console
from rich.table import Table

from controller.commands.batches import MAX_GAMES, MAX_JOBS, all_cores, play_batches, progress
from controller.commands.flags import BoxFile, DeckFile, GameOptions, MissionsFile, given, given_options
from controller.games.quartier.report import page
from controller.games.quartier.report.figures import Figures, figures_of, verdict
from engine.bots import parse_level
from engine.catalogue import new_game
from engine.errors import LumiboardError
from engine.protocol import BOT_LEVELS
from engine.quartier import Race
from engine.quartier.analysis.fairness import Assessment, assess
from engine.quartier.analysis.missions import make_missions
from engine.quartier.analysis.survey import Survey, survey
from engine.quartier.files import default_components, read_components
from engine.quartier.game import load_components
from engine.quartier.rules.city import City
from engine.squares import COLUMNS
from engine.textfile import printable

command = typer.Typer(no_args_is_help=True, help="Check a city of your own, and see how it plays.")

_City = Annotated[
    Path | None,
    typer.Argument(
        metavar="[FILE]", help="The city, as CSV, .xlsx or .ods. Default: the built-in one.", readable=False
    ),
]
_Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
_STYLES = {"S": "dim", "W": "bold", "C": "bold yellow"}


@command.command()
def template() -> None:
    """Print the default city as CSV, to edit in a spreadsheet."""
    print(",".join(["", *COLUMNS]))
    for number, row in enumerate(default_components().city.rows, 1):
        print(",".join([str(number), *row]))


@command.command()
def check(
    file: _City = None,
    missions: MissionsFile = None,
    deck: DeckFile = None,
    box: BoxFile = None,
    as_json: _Json = False,
) -> None:
    """Validate a city, show it as it was read, and warn of unfair corners."""
    components = load_components(given(map=file, missions=missions, deck=deck, box=box))
    assessment = assess(components)
    if as_json:
        defined = {word: components.cards[word].as_table() for word in components.deck}
        facts: dict[str, object] = {"rows": components.city.rows, "missions": components.missions}
        facts |= {"deck": components.deck, "cards": defined}
        _print_json(facts | msgspec.structs.asdict(assessment))
        return
    console = Console(highlight=False)
    console.print(_plan(components.city), soft_wrap=True)
    counts = (f"{name.replace('_', ' ')} {count}" for name, count in assessment.counts.items())
    console.print(", ".join(counts).capitalize() + ".", soft_wrap=True)
    made = missions is None and components.city != default_components().city
    cards = (f"{card.name['en']} × {components.deck[card.id]}" for card in components.cards_in_play())
    console.print(f"Mystery cards: {', '.join(cards) or 'none'}.", soft_wrap=True, markup=False, emoji=False)
    console.print(_corners(assessment, "Missions made for this city" if made else "Missions"))
    for warning in assessment.warnings:
        console.print(f"[yellow]Warning.[/] {warning}", soft_wrap=True)
    console.print("The city can be played." if assessment.warnings else "[green]The city is sound and fair.")


@command.command()
def report(
    file: _City = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
    games: Annotated[int, typer.Option(min=1, max=MAX_GAMES, help="How many to play.")] = 2000,
    players: Annotated[int, typer.Option(help="2, 3 or 4.")] = 4,
    bots: Annotated[
        str, typer.Option(help=f"For every seat: {', '.join(BOT_LEVELS)} or module:Name.")
    ] = "greedy",
    missions: MissionsFile = None,
    deck: DeckFile = None,
    box: BoxFile = None,
    option: GameOptions = None,
    seed: Annotated[int, typer.Option(help="The same seed plays the same games.")] = 1,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=MAX_JOBS, help="How many processes play. Default: one a core.")
    ] = None,
    as_json: _Json = False,
) -> None:
    """Play thousands of games in a city, and write one page of pictures."""
    bots = parse_level(bots)
    files = given(map=file, missions=missions, deck=deck, box=box)
    game = new_game("quartier", players, given_options(option), files)
    assert isinstance(game, Race)
    _check_destination(out)

    total = Survey()
    play = partial(survey, game, bots)
    for batch in play_batches(
        play, games, seed, jobs or all_cores(), quiet=as_json and not sys.stderr.isatty()
    ):
        total.add(batch)
    if not total.finished:
        raise LumiboardError(f"No game between {bots} bots ended in this city: try other --bots.")
    figures = figures_of(game, total, bots, seed)
    name = printable(file.name) if file else "The default city"
    try:
        out.write_text(page.render(name, game.city, figures, assess(game.components).warnings), "utf-8")
    except OSError as error:
        raise _cannot_write(out, error.strerror) from None
    if as_json:
        _print_json(figures)
    else:
        print(_summary(figures), f"The report is in {printable(str(out))}.", sep="\n")


@command.command("missions")
def make(
    file: _City = None,
    games: Annotated[int, typer.Option(min=1, max=MAX_GAMES, help="How many races to learn from.")] = 6000,
    deck: DeckFile = None,
    box: BoxFile = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same missions.")] = 1,
) -> None:
    """Balance a city's missions by playing races, and print them as a missions file."""
    components = read_components(given(map=file, deck=deck, box=box))
    with progress(games, quiet=not sys.stderr.isatty()) as advance:
        missions = make_missions(components, games, seed, advance)
    print("# Each colour's mission deck: the squares where its key may lie.")
    for seat, squares in missions.items():
        print(f"{seat} = {json.dumps(squares)}")


def _check_destination(out: Path) -> None:
    """Checks that the report can be written, and would replace no other kind of file, such as the map."""
    try:
        if not out.exists():
            out.parent.mkdir(parents=True, exist_ok=True)
            out.touch()
            out.unlink()
        elif out.is_dir():
            raise _cannot_write(out, "it is a folder")
        elif out.is_file() and out.suffix.lower() not in (".html", ".htm") and out.stat().st_size:
            raise _cannot_write(out, "it exists, and is no .html file")
        else:
            out.open("a").close()
    except OSError as error:
        raise _cannot_write(out, error.strerror) from None


def _cannot_write(out: Path, reason: str | None) -> LumiboardError:
    return LumiboardError(
        f"Cannot write the report to {printable(str(out))} ({reason}): choose another --out."
    )


def _print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value), separators=(",", ":")))


def _plan(city: City) -> str:
    lines = ["    " + "  ".join(COLUMNS)]
    for number, row in enumerate(city.rows, 1):
        cells = (f"[{'magenta' if '?' in cell else _STYLES.get(cell, 'cyan')}]{cell:<2}[/]" for cell in row)
        lines.append(f"{number:>2}  {' '.join(cells)}")
    return "\n".join(lines) + "\n"


def _corners(assessment: Assessment, missions_heading: str) -> Table:
    table = Table("Corner", missions_heading, box=None, pad_edge=False, padding=(0, 1))
    table.title, table.title_justify = "\nExpected turns to win, with best play:", "left"
    table.caption = "Straight in is with the key in hand and no ladder."
    table.caption_justify = "left"
    for heading in ("Its missions", "Any key", "Straight in"):
        table.add_column(heading, justify="right")
    for seat, corner in assessment.corners.items():
        turns = (f"{value:.1f}" for value in (corner.mean_mission, corner.any_key, corner.direct))
        table.add_row(f"[{seat}]{seat}[/] {corner.square}", " ".join(corner.missions), *turns)
    return table


def _summary(figures: Figures) -> str:
    rounds = figures.rounds
    lines = [f"Finished {figures.finished:,} of {figures.games:,} games."]
    lines += [
        f"  {seat:<7} wins {rate.share:6.1%}  ({rate.low:.1%} to {rate.high:.1%})"
        for seat, rate in figures.corners.items()
    ]
    lines.append(
        f"The median game takes {rounds.median} rounds; eight in ten take {rounds.p10} to {rounds.p90}."
    )
    if drawn := [card for card in figures.cards.values() if card.worth is not None]:
        lines.append("Each card's worth, in percentage points of wins against the average draw:")
        width = max(len(card.name) for card in drawn)
        for card in drawn:
            doubt = 50 * (card.wins.high - card.wins.low)
            lines.append(f"  {card.name:<{width}}  {100 * (card.worth or 0):+5.1f} ± {doubt:.1f}")
    return "\n".join([*lines, verdict(figures)])
