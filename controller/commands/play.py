"""`lumiboard play`: the controller on a simulated board."""

from pathlib import Path
from typing import Annotated, Any

import typer
from msgspec.structs import replace

from controller.commands._files import (
    BoxFile,
    CardsFile,
    DeckFile,
    GameFiles,
    GameOptions,
    MapFile,
    MissionsFile,
    RecordFile,
    RulesOption,
    given,
    given_options,
)
from controller.config import Config, check_config, load_config, with_value
from controller.config.devices import SensorSettings
from engine.bots import parse_level
from engine.catalogue import check_players, game_type, spelt_as_installed
from engine.defaults import DEFAULT_GAME
from engine.errors import LumiboardError

_LONGEST_PACE_SECONDS = 3600
_DEFAULTS = Config(sensors=SensorSettings(kind="hall"))


def _option(text: str, metavar: str, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False, readable=False)


def command(
    game: Annotated[
        str | None, _option(f"One of `lumiboard games`. Default: {DEFAULT_GAME}.", "NAME")
    ] = None,
    players: Annotated[
        int | None, _option("Start at once with 2, 3 or 4, unless a match resumes.", "N")
    ] = None,
    bots: Annotated[int | None, _option("Bots take the last N seats.", "N")] = None,
    level: Annotated[
        str | None, _option("The bots': random, greedy (the default), expert or module:Name.", "NAME")
    ] = None,
    option: GameOptions = None,
    file: GameFiles = None,
    rules: RulesOption = None,
    real_die: Annotated[bool, typer.Option("--real-die", help="People enter what a real die shows.")] = False,
    sensors: Annotated[str | None, _option("hall (the default), reed, or none: only lights.", "KIND")] = None,
    language: Annotated[str | None, _option("Of the lights and the voice: en or fr.", "CODE")] = None,
    seed: Annotated[int | None, _option("The same seed gives the same rolls and draws.", "N")] = None,
    pace: Annotated[float | None, _option("The delay of a bot's action. 0 for none.", "SECONDS")] = None,
    exit_when_over: Annotated[bool, typer.Option("--exit-when-over", help="Stop after the match.")] = False,
    data_dir: Annotated[str | None, _option("Where matches are saved.", "FOLDER")] = None,
    board: Annotated[str | None, _option("The board's name in MQTT topics. Default: table.", "ID")] = None,
    host: Annotated[str | None, _option("0.0.0.0 lets phones in. Default: 127.0.0.1.", "ADDRESS")] = None,
    http_port: Annotated[int | None, _option("Default: 8080. 0 picks a free port.", "PORT")] = None,
    mqtt_port: Annotated[int | None, _option("Default: 1883. 0 picks a free port.", "PORT")] = None,
    mqtt_ws_port: Annotated[int | None, _option("Default: 9001. 0 picks a free port.", "PORT")] = None,
    broker: Annotated[str | None, _option("Use this broker, and embed none.", "HOST:PORT")] = None,
    broker_has_acl: Annotated[
        bool, typer.Option("--broker-has-acl", help="That broker has the ACL, so seats can be played on it.")
    ] = False,
    config_file: Annotated[Path | None, _option("Settings. Options win over it.", "FILE", "--config")] = None,
    city: MapFile = None,
    missions: MissionsFile = None,
    deck: DeckFile = None,
    box: BoxFile = None,
    cards: CardsFile = None,
    record: RecordFile = None,
) -> None:
    """Play on a simulated board, in the browser."""
    from controller.commands._record import finish_restore
    from controller.commands._serve import check_game_files, report, serve
    from controller.runtime.controller import Controller
    from controller.simulator.hand import Hand
    from controller.simulator.rig import Rig

    # Each flag's section and key in the config, and its value.
    chosen = {
        "--players": ("game", "players", players),
        "--bots": ("game", "bots", 0 if bots is None and players is not None else bots),
        "--level": ("game", "bot_level", level and parse_level(level)),
        "--real-die": ("game", "real_die", real_die or None),
        "--sensors": ("sensors", "kind", sensors or None),
        "--pace": ("timing", "pace_ms", _milliseconds(pace)),
        "--data-dir": ("board", "data_dir", data_dir),
        "--board": ("board", "id", board),
        "--language": ("board", "language", language),
        "--host": ("web", "host", host),
        "--http-port": ("web", "port", http_port),
        "--mqtt-port": ("mqtt", "port", mqtt_port),
        "--mqtt-ws-port": ("mqtt", "ws_port", mqtt_ws_port),
        "--broker": ("mqtt", "broker", broker),
        "--broker-has-acl": ("mqtt", "has_acl", broker_has_acl or None),
    }
    files = given(file, map=city, missions=missions, deck=deck, box=box, cards=cards)
    options = given_options(option, rules=rules)
    config = load_config(config_file, _DEFAULTS) if config_file else _DEFAULTS
    # A game that is asked for by name must be there. Only the config's own gives way to the default.
    settings = config.game if game is None else config.game.for_game(game_type(spelt_as_installed(game)).name)
    config = replace(config, game=settings.fitted())
    for flag, (section, key, value) in chosen.items():
        if value is not None:
            config = with_value(config, section, key, value, flag)
    if (bots or 0) > config.game.players:
        raise LumiboardError(f"--bots cannot be {bots}: the table has only {config.game.players} seats.")
    check_players(config.game.name, config.game.players)
    paths = config.game.data_files | {key: str(path) for key, path in files.items()}
    config = replace(
        config, game=replace(config.game, options=config.game.options | options, data_files=paths)
    )
    check_config(config)
    if notice := finish_restore(config.board.folder):
        report(notice)
    check_game_files(config)

    with Rig(config.sensors.kind, seed).connected() as rig:
        config = rig.configure(config)
        hand = Hand(rig, config.timing.pace_ms)
        serve(
            Controller(config, rig.calibration, report, seed=seed, simulation=hand, record=record),
            config,
            simulated=True,
            with_qr_code=host is not None or config.web.host != Config().web.host,
            fresh=True,
            at_once=players is not None,
            until_over=exit_when_over,
        )


def _milliseconds(pace: float | None) -> int | None:
    if pace is not None and not 0 <= pace <= _LONGEST_PACE_SECONDS:
        raise LumiboardError(f"--pace cannot be {pace}: use 0 to {_LONGEST_PACE_SECONDS} seconds.")
    return None if pace is None else round(pace * 1000)
