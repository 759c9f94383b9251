"""`lumiboard play`: the controller on a simulated board."""

import math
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
from engine.catalogue import check_file, check_players, game_type, spelt_as_installed
from engine.defaults import DEFAULT_GAME
from engine.errors import LumiboardError

_LONGEST_PACE_SECONDS = 3600
_DEFAULTS = Config(sensors=SensorSettings(kind="hall"))
_SETTINGS = {
    "--game": ("game", "name"),
    "--players": ("game", "players"),
    "--bots": ("game", "bots"),
    "--level": ("game", "bot_level"),
    "--real-die": ("game", "real_die"),
    "--sensors": ("sensors", "kind"),
    "--pace": ("timing", "pace_ms"),
    "--data-dir": ("board", "data_dir"),
    "--board": ("board", "id"),
    "--language": ("board", "language"),
    "--host": ("web", "host"),
    "--http-port": ("web", "port"),
    "--mqtt-port": ("mqtt", "port"),
    "--mqtt-ws-port": ("mqtt", "ws_port"),
    "--broker": ("mqtt", "broker"),
    "--broker-has-acl": ("mqtt", "has_acl"),
}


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

    chosen = {
        "--game": game,
        "--players": players,
        "--bots": 0 if bots is None and players is not None else bots,
        "--level": level and parse_level(level),
        "--real-die": real_die or None,
        "--sensors": sensors or None,
        "--pace": _milliseconds(pace),
        "--data-dir": data_dir,
        "--board": board,
        "--language": language,
        "--host": host,
        "--http-port": http_port,
        "--mqtt-port": mqtt_port,
        "--mqtt-ws-port": mqtt_ws_port,
        "--broker": broker,
        "--broker-has-acl": broker_has_acl or None,
    }
    files = given(file, map=city, missions=missions, deck=deck, box=box, cards=cards)
    options = given_options(option, rules=rules)
    config = _configured(
        load_config(config_file, _DEFAULTS) if config_file else _DEFAULTS, chosen, options, files
    )
    if notice := finish_restore(config.board.folder):
        report(notice)
    check_game_files(config)

    rig = Rig(config.sensors.kind, seed)
    rig.start()
    try:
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
    finally:
        rig.stop()


def _milliseconds(pace: float | None) -> int | None:
    if pace is not None and (math.isnan(pace) or not 0 <= pace <= _LONGEST_PACE_SECONDS):
        raise LumiboardError(f"--pace cannot be {pace}: use 0 to {_LONGEST_PACE_SECONDS} seconds.")
    return None if pace is None else round(pace * 1000)


def _configured(
    config: Config, chosen: dict[str, Any], options: dict[str, str], files: dict[str, Path]
) -> Config:
    if chosen["--game"] is not None:
        # A game that is asked for by name must be there. Only the config's own gives way to the default.
        chosen["--game"] = game_type(spelt_as_installed(chosen["--game"])).name
        config = replace(config, game=config.game.for_game(chosen["--game"]))
    config = replace(config, game=config.game.fitted())
    for name, value in chosen.items():
        if value is not None:
            config = with_value(config, *_SETTINGS[name], value, name)
    game = config.game
    check_players(game.name, game.players)
    for key in files:
        check_file(game.name, key)
    if (chosen["--bots"] or 0) > game.players:
        raise LumiboardError(f"--bots cannot be {game.bots}: the table has only {game.players} seats.")
    paths = game.data_files | {key: str(path) for key, path in files.items()}
    config = replace(config, game=replace(game, options=game.options | options, data_files=paths))
    check_config(config)
    return config
