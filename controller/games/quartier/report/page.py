"""The report as one HTML file, which needs no script and no other file."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from controller.games.quartier.report import charts
from controller.games.quartier.report.charts import Bar
from controller.games.quartier.report.figures import Figures, verdict
from engine.quartier.rules.city import CORNERS, City

_PLACES = ("First", "Second", "Third", "Fourth")


def render(name: str, city: City, figures: Figures, warnings: Sequence[str]) -> str:
    fair, rounds = 1 / len(figures.corners), figures.rounds
    corners = [
        Bar(f"{charts.seat_label(seat)} {CORNERS[seat]}", seat, rate)
        for seat, rate in figures.corners.items()
    ]
    order = [Bar(place, "", rate) for place, rate in zip(_PLACES, figures.turn_order, strict=False)]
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
        verdict=escape(verdict(figures)),
        verdict_kind="warning" if figures.uneven else "good",
        warnings="".join(f'<p class="warning">{escape(warning)}</p>' for warning in warnings),
        corners=charts.win_bars("Wins by corner", corners, fair, most, width=330, pitch=pitch),
        order=charts.win_bars("Wins by turn order", order, fair, most, width=330, pitch=pitch),
        lengths=charts.length_histogram(rounds),
        p10=rounds.p10,
        p90=rounds.p90,
        missions=_missions(figures, fair),
        cards=_cards(figures),
        plan=charts.city_plan(city, missions),
        traffic=charts.heat_map("Where moves end", figures.traffic, figures.finished),
        blocks=charts.heat_map("Where blocks are placed", figures.blocks, figures.finished),
    )


def _cards(figures: Figures) -> str:
    drawn = [card for card in figures.cards.values() if card.drawn]
    if not drawn:
        return "<p>No card was drawn.</p>"
    bars = [Bar(card.name, "", card.wins) for card in drawn]
    most = max(card.wins.high for card in drawn) * 1.05
    chart = charts.win_bars(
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
        bars = [Bar(key.ljust(3), seat, rate) for key, rate in rates.items()]
        chart = charts.win_bars(f"Wins by {seat} mission", bars, fair, most, width=250, pitch=22)
        decks.append(f'<div><h3 class="{seat}">{charts.seat_label(seat)}</h3>{chart}</div>')
    return "".join(decks)
