"""The report as one HTML file, which needs no script and no other file.

Its pictures are inline SVG. Colours that are not data come from the style sheet.
"""

from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from math import ceil
from string import Template
from typing import NamedTuple

from controller.games.quartier.report.figures import Figures, Rate, Rounds, verdict
from engine.quartier.rules.city import City
from engine.quartier.rules.components import Missions
from engine.squares import COLUMNS, CORNERS, INDEX, NAMES, SIZE, Square

_PLACES = ("First", "Second", "Third", "Fourth")
_SYMBOLS = {"red": "▲", "green": "■", "blue": "●", "yellow": "◆"}
_HEAT = ((22, 27, 62), (92, 38, 134), (204, 62, 116), (251, 146, 60), (255, 244, 170))
_CELL = 22
_MARGIN = 20
_MOST_BINS = 32


def render(name: str, city: City, figures: Figures, warnings: Sequence[str]) -> str:
    fair, rounds = 1 / len(figures.corners), figures.rounds
    corners = [
        _Bar(f"{_seat_label(seat)} {CORNERS[seat]}", seat, rate) for seat, rate in figures.corners.items()
    ]
    order = [_Bar(place, "", rate) for place, rate in zip(_PLACES, figures.turn_order, strict=False)]
    missions = {seat: tuple(rates) for seat, rates in figures.missions.items()}
    most = max(1.2 * fair, *(bar.rate.high for bar in corners + order)) * 1.1
    pitch = 144 // len(corners)
    if cut_short := figures.games - figures.finished:
        warnings = [*warnings, f"Games that never ended are left out: {cut_short:,}."]

    data = files("controller.games.quartier.report") / "data"
    return Template((data / "report.html").read_text(encoding="utf-8")).substitute(
        style=(data / "report.css").read_text(encoding="utf-8"),
        name=escape(name),
        games=f"{figures.games:,}",
        players=len(figures.corners),
        bots=escape(figures.bots),
        seed=figures.seed,
        options=", ".join(f"{option}={value}" for option, value in figures.options.items()),
        verdict=escape(verdict(figures)),
        verdict_kind="warning" if figures.uneven else "good",
        warnings="".join(f'<p class="warning">{escape(warning)}</p>' for warning in warnings),
        corners=_win_bars("Wins by corner", corners, fair, most, width=330, pitch=pitch),
        order=_win_bars("Wins by turn order", order, fair, most, width=330, pitch=pitch),
        lengths=_length_histogram(rounds),
        p10=rounds.p10,
        p90=rounds.p90,
        missions=_missions(figures, fair),
        cards=_cards(figures),
        plan=_city_plan(city, missions),
        traffic=_heat_map("Where moves end", figures.traffic, figures.finished),
        blocks=_heat_map("Where blocks are placed", figures.blocks, figures.finished),
    )


def _cards(figures: Figures) -> str:
    drawn = [card for card in figures.cards.values() if card.drawn]
    if not drawn:
        return "<p>No card was drawn.</p>"
    bars = [_Bar(card.name, "", card.wins) for card in drawn]
    most = max(card.wins.high for card in drawn) * 1.05
    chart = _win_bars(
        "Wins after each card", bars, figures.any_card.share, most, width=520, pitch=22, line="any card"
    )
    rows = "".join(
        f"<tr><th>{escape(card.name)}</th><td>{100 * (card.worth or 0):+.1f}</td><td>{card.drawn:,}</td>"
        f"<td>{'at once' if card.played is None else f'{card.played / card.drawn:.0%}'}</td></tr>"
        for card in drawn
    )
    heading = "<tr><th>Card</th><td>Worth</td><td>Drawn</td><td>Played</td></tr>"
    return f"<div>{chart}</div><table><thead>{heading}</thead><tbody>{rows}</tbody></table>"


def _missions(figures: Figures, fair: float) -> str:
    highs = [rate.high for rates in figures.missions.values() for rate in rates.values() if rate.games]
    most = max(1.2 * fair, *highs) * 1.05
    decks = []
    for seat, rates in figures.missions.items():
        bars = [_Bar(key.ljust(3), seat, rate) for key, rate in rates.items()]
        chart = _win_bars(f"Wins by {seat} mission", bars, fair, most, width=250, pitch=22)
        decks.append(f'<div><h3 class="{seat}">{_seat_label(seat)}</h3>{chart}</div>')
    return "".join(decks)


class _Bar(NamedTuple):
    """One bar of a chart of win rates."""

    label: str
    seat: str
    """Whose colour it takes, if anyone's."""
    rate: Rate


def _seat_label(seat: str) -> str:
    return f"{_SYMBOLS[seat]} {seat.capitalize()}"


def _win_bars(
    title: str, bars: Sequence[_Bar], fair: float, most: float, *, width: int, pitch: int, line: str = "fair"
) -> str:
    """Draws each bar with its interval, against the line of a fair share. `most` is the scale's end."""
    left, right, bottom = max(len(bar.label) for bar in bars) * 7 + 12, width - 46, len(bars) * pitch

    def x(share: float) -> float:
        return left + (right - left) * min(1.0, share / most)

    parts = []
    for row, (label, seat, rate) in enumerate(bars):
        y, thick = (row + 0.5) * pitch, pitch * 0.6
        parts.append(_text(0, y, label, "start"))
        parts.append(_text(width, y, f"{rate.share:.1%}" if rate.games else "–", "end strong"))
        parts.append(_rect(left, y - thick / 2, right - left, thick, "track"))
        if rate.games:
            tip = f"{rate.wins:,} of {rate.games:,}: between {rate.low:.1%} and {rate.high:.1%}"
            parts.append(_rect(left, y - thick / 2, x(rate.share) - left, thick, f"bar {seat}", tip))
            low, high = x(rate.low), x(rate.high)
            parts.append(f'<path class="whisker" d="M{low:.1f} {y - 3}v6m0-3H{high:.1f}m0-3v6"/>')
    parts.append(f'<path class="rule" d="M{x(fair):.1f} 0V{bottom + 2}"/>')
    parts.append(_text(x(fair), bottom + 12, f"{line}: {fair:.0%}", "muted"))
    return _svg(title, width, bottom + 20, parts)


def _length_histogram(rounds: Rounds) -> str:
    width, top, bottom = 330, 18, 146
    step = ceil((rounds.max - rounds.min + 1) / _MOST_BINS)
    starts = range(rounds.min, rounds.max + 1, step)
    counts = [sum(rounds.games.get(start + extra, 0) for extra in range(step)) for start in starts]
    pitch = (width - 20) / len(starts)
    parts = []
    for at, (start, count) in enumerate(zip(starts, counts, strict=True)):
        x, height = 10 + at * pitch, max(count and 1, (bottom - top) * count / max(counts))
        usual = rounds.p10 < start + step and start <= rounds.p90
        span = f"{start} to {start + step - 1}" if step > 1 else start
        kind, tip = "bar" if usual else "bar faint", f"{span} rounds: {count:,} games"
        parts.append(_rect(x + 0.5, bottom - height, pitch - 1, height, kind, tip))
        if at % ceil(len(starts) / 8) == 0:
            parts.append(_text(x + pitch / 2, bottom + 10, str(start), "muted"))
        if start <= rounds.median < start + step:
            parts.append(f'<path class="rule" d="M{x + pitch / 2:.1f} 14V{bottom}"/>')
            parts.append(
                _text(min(width - 40, max(40, x + pitch / 2)), 6, f"median: {rounds.median}", "muted")
            )
    return _svg("Games by their number of rounds", width, 164, parts)


def _city_plan(city: City, missions: Missions) -> str:
    """Draws the city with each seat's corner and keys."""
    marks = {square: seat for seat, squares in missions.items() for square in (CORNERS[seat], *squares)}
    parts = []
    for square, cell in zip(NAMES, city.cells, strict=True):
        parts.append(_square(square, f"cell-{cell[0]}", f"{square}: {cell}"))
        x, y = _middle(square)
        if square in marks:
            parts.append(_text(x, y, _SYMBOLS[marks[square]], f"mark {marks[square]}"))
        else:
            parts.append(_text(x, y, cell.lstrip("SWC"), f"small on-{cell[0]}"))
    return _board("The city and its missions", parts)


def _heat_map(title: str, counts: Mapping[Square, int], games: int) -> str:
    most = max(counts.values(), default=0)
    parts = []
    for square in NAMES:
        count = counts.get(square, 0)
        fill = f' fill="{_heat(count / most if count else 0)}"'
        parts.append(_square(square, "heat", f"{square}: {count / games:.2f} a game", fill))
    y, steps = _MARGIN + SIZE * _CELL + 10, 48
    for step in range(steps):
        fill = f' fill="{_heat(step / (steps - 1))}"'
        parts.append(_rect(_MARGIN + step * 5, y, 9, 8, "scale", extra=fill))
    for share in (0, 0.5, 1):
        parts.append(_text(_MARGIN + share * steps * 5, y + 18, f"{most * share / games:.2f}", "small muted"))
    parts.append(_text(_MARGIN + steps * 5 + 14, y + 4, "times a game", "small start muted"))
    return _board(title, parts)


def _heat(share: float) -> str:
    place = share * (len(_HEAT) - 1)
    below = min(int(place), len(_HEAT) - 2)
    channels = zip(_HEAT[below], _HEAT[below + 1], strict=True)
    return "#" + bytes(int(cold + (hot - cold) * (place - below)) for cold, hot in channels).hex()


def _board(title: str, parts: list[str]) -> str:
    for at, letter in enumerate(COLUMNS):
        middle = _MARGIN + (at + 0.5) * _CELL
        parts += [_text(middle, 10, letter, "small muted"), _text(9, middle, str(at + 1), "small muted")]
    side = _MARGIN + SIZE * _CELL
    return _svg(title, side, side + 36, parts)


def _middle(square: Square) -> tuple[float, float]:
    row, column = divmod(INDEX[square], SIZE)
    return _MARGIN + (column + 0.5) * _CELL, _MARGIN + (row + 0.5) * _CELL


def _square(square: Square, kind: str, tip: str, extra: str = "") -> str:
    x, y = _middle(square)
    return _rect(x - _CELL / 2 + 0.5, y - _CELL / 2 + 0.5, _CELL - 1, _CELL - 1, kind, tip, extra)


def _rect(x: float, y: float, width: float, height: float, kind: str, tip: str = "", extra: str = "") -> str:
    box = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="2"'
    return f'<rect class="{kind}" {box}{extra}>{tip and f"<title>{escape(tip)}</title>"}</rect>'


def _text(x: float, y: float, text: str, kind: str) -> str:
    return text and f'<text class="{kind}" x="{x:.1f}" y="{y:.1f}">{escape(text)}</text>'


def _svg(title: str, width: int, height: int, parts: Sequence[str]) -> str:
    return (
        f'<svg role="img" aria-label="{escape(title)}" viewBox="0 0 {width} {height}">{"".join(parts)}</svg>'
    )
