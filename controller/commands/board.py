"""`lumiboard play` and `run`, which run a simulated or a real board, and `readings`, which replays one."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from controller.commands import flags
from controller.commands.flags import flag
from controller.config import Config, check_config, load_config, with_value
from controller.config.devices import SensorSettings
from engine.bots import parse_level
from engine.catalogue import check_players, game_type, spelt_as_installed
from engine.defaults import DEFAULT_GAME
from engine.errors import LumiboardError

_LONGEST_PACE_SECONDS = 3600
_DEFAULTS = Config(sensors=SensorSettings(kind="hall"))


def play(
    game: Annotated[str | None, flag(f"One of `lumiboard games`. Default: {DEFAULT_GAME}.", "NAME")] = None,
    players: Annotated[int | None, flag("Start at once with 2, 3 or 4, unless a match resumes.", "N")] = None,
    bots: Annotated[int | None, flag("Bots take the last N seats.", "N")] = None,
    level: Annotated[
        str | None, flag("The bots': random, greedy (the default), expert or module:Name.", "NAME")
    ] = None,
    option: flags.GameOptions = None,
    file: flags.GameFiles = None,
    rules: flags.RulesOption = None,
    real_die: Annotated[bool, typer.Option("--real-die", help="People enter what a real die shows.")] = False,
    sensors: Annotated[str | None, flag("hall (the default), reed, or none: only lights.", "KIND")] = None,
    language: Annotated[str | None, flag("Of the lights and the voice: en or fr.", "CODE")] = None,
    seed: Annotated[int | None, flag("The same seed gives the same rolls and draws.", "N")] = None,
    pace: Annotated[float | None, flag("The delay of a bot's action. 0 for none.", "SECONDS")] = None,
    exit_when_over: Annotated[bool, typer.Option("--exit-when-over", help="Stop after the match.")] = False,
    data_dir: Annotated[str | None, flag("Where matches are saved.", "FOLDER")] = None,
    board: Annotated[str | None, flag("The board's name in MQTT topics. Default: table.", "ID")] = None,
    host: Annotated[str | None, flag("0.0.0.0 lets phones in. Default: 127.0.0.1.", "ADDRESS")] = None,
    http_port: Annotated[int | None, flag("Default: 8080. 0 picks a free port.", "PORT")] = None,
    https_port: Annotated[int | None, flag("With --host. Default: 8443. 0 picks one.", "PORT")] = None,
    mqtt_port: Annotated[int | None, flag("Default: 1883. 0 picks a free port.", "PORT")] = None,
    mqtt_ws_port: Annotated[int | None, flag("Default: 9001. 0 picks a free port.", "PORT")] = None,
    mqtt_tls_port: Annotated[int | None, flag("With --host. Default: 8883. 0 picks one.", "PORT")] = None,
    broker: Annotated[str | None, flag("Use this broker, and embed none.", "HOST:PORT")] = None,
    broker_has_acl: Annotated[
        bool, typer.Option("--broker-has-acl", help="That broker has the ACL, so seats can be played on it.")
    ] = False,
    config_file: Annotated[Path | None, flag("Settings. Options win over it.", "FILE", "--config")] = None,
    city: flags.MapFile = None,
    missions: flags.MissionsFile = None,
    deck: flags.DeckFile = None,
    box: flags.BoxFile = None,
    cards: flags.CardsFile = None,
    record: flags.RecordFile = None,
) -> None:
    """Play on a simulated board, in the browser."""
    from controller.commands.serving import prepare, report, serve
    from controller.owner.board import OwnedBoard
    from controller.runtime.controller import Controller
    from controller.runtime.hang_note import HangNote
    from controller.simulator.hand import Hand
    from controller.simulator.rig import Rig
    from controller.storage.folder import DataFolder

    flags.check_pace(pace, _LONGEST_PACE_SECONDS)
    note = HangNote()

    def in_its_folder(config: Config) -> Config:
        for name, key, value in (("--data-dir", "data_dir", data_dir), ("--board", "id", board)):
            config = config if value is None else with_value(config, "board", key, value, name)
        return config

    settings_file = config_file or DataFolder(in_its_folder(_DEFAULTS).board.folder).page_settings
    if config_file or os.path.exists(settings_file):
        config = load_config(settings_file, _DEFAULTS, lambda config: note.open(in_its_folder(config)))
    else:
        note.open(in_its_folder(config := _DEFAULTS))
    # Each flag's section and key in the config, and its value.
    chosen = {
        "--players": ("game", "players", players),
        "--bots": ("game", "bots", 0 if bots is None and players is not None else bots),
        "--level": ("game", "bot_level", level and parse_level(level)),
        "--real-die": ("game", "real_die", real_die or None),
        "--sensors": ("sensors", "kind", sensors or None),
        # The owner's page may have left a bare panel without buttons, which sensors need.
        "[buttons] fitted": ("buttons", "fitted", (not config_file and sensors in ("reed", "hall")) or None),
        "--pace": ("timing", "pace_ms", None if pace is None else round(pace * 1000)),
        "--data-dir": ("board", "data_dir", data_dir),
        "--board": ("board", "id", board),
        "--language": ("board", "language", language),
        "--host": ("web", "host", host),
        "--http-port": ("web", "port", http_port),
        "--https-port": ("web", "https_port", https_port),
        "--mqtt-port": ("mqtt", "port", mqtt_port),
        "--mqtt-ws-port": ("mqtt", "ws_port", mqtt_ws_port),
        "--mqtt-tls-port": ("mqtt", "tls_port", mqtt_tls_port),
        "--broker": ("mqtt", "broker", broker),
        "--broker-has-acl": ("mqtt", "has_acl", broker_has_acl or None),
    }
    files = flags.given(file, map=city, missions=missions, deck=deck, box=box, cards=cards)
    options = flags.given_options(option, rules=rules)
    # A game that is asked for by name must be there. Only the config's own gives way to the default.
    settings = config.game if game is None else config.game.for_game(game_type(spelt_as_installed(game)).name)
    config = replace(config, game=settings.fitted())
    for name, (section, key, value) in chosen.items():
        if value is not None:
            config = with_value(config, section, key, value, name)
    if (bots or 0) > config.game.players:
        raise LumiboardError(f"--bots cannot be {bots}: the table has only {config.game.players} seats.")
    check_players(config.game.name, config.game.players)
    paths = config.game.data_files | {key: str(path) for key, path in files.items()}
    config = replace(
        config, game=replace(config.game, options=config.game.options | options, data_files=paths)
    )
    check_config(config)
    prepare(config)

    with Rig(config.sensors.kind, seed).connected() as rig:
        controller = Controller(
            rig.configure(config),
            rig.calibration,
            report,
            seed=seed,
            simulation=Hand(rig, config.timing.pace_ms),
            record=record,
            forgets=["language"] if language else [],
        )
        serve(
            OwnedBoard(controller, config, rig.calibration, settings_file.absolute(), _DEFAULTS, rig),
            with_qr_code=host is not None or config.web.host != Config().web.host,
            at_once=players is not None,
            until_over=exit_when_over,
        )
    note.remove()


def run(
    config_file: Annotated[
        Path, typer.Option("--config", metavar="FILE", help="The board's settings.", readable=False)
    ] = flags.DEFAULT_CONFIG,
    record: flags.RecordFile = None,
) -> None:
    """Run a real board. It never falls back to the simulator."""
    from controller.backup.spare_calibration import load_calibration
    from controller.commands.serving import prepare, report, serve
    from controller.owner.board import OwnedBoard
    from controller.runtime.controller import Controller
    from controller.runtime.hang_note import HangNote

    if config_file == flags.DEFAULT_CONFIG and not os.path.exists(config_file):
        raise LumiboardError(
            f"There is no {flags.DEFAULT_CONFIG}. On a board, run `sudo systemd/install.sh` in the checkout, "
            "or give --config. To play with no board, run: lumiboard play"
        )
    note = HangNote()
    config = load_config(config_file, before_game=note.open)
    prepare(config)
    calibration = load_calibration(config.board.calibration_file, report)
    controller = Controller(config, calibration, report, record=record)
    serve(OwnedBoard(controller, config, calibration, config_file.absolute(), Config()), with_qr_code=True)
    note.remove()


def readings(
    file: Annotated[
        Path, typer.Argument(help="A file that --record wrote.", readable=False, show_default=False)
    ],
) -> None:
    """Feed recorded readings to the controller again, and print what it makes of them as JSON."""
    from controller.runtime.recording.playback import replay_readings

    result = replay_readings(file)
    print(json.dumps(result))
    if difference := result["difference"]:
        raise LumiboardError(
            f"The replay differs from the recording at {difference['ms']:,} ms: see `difference`. "
            "To get the same actions, use the version of Lumiboard that the file's first line names."
        )
