"""What `play` and `run` share: running a controller until it is stopped, and saying where to find it."""

import io
import sys
from contextlib import suppress

from controller.backup.restoring import finish_restore
from controller.config import Config
from controller.owner.board import OwnedBoard
from controller.owner.entrance import Entrance
from controller.owner.log import REPORTS, keep_log
from controller.runtime.controller import stopped_by_signals
from controller.runtime.network import topics
from controller.runtime.serving import Network
from controller.storage.archive import has_unfinished_match
from controller.storage.folder import DataFolder
from engine import LumiboardError, new_game, plugins
from engine.bots import parse_level
from engine.textfile import printable


def prepare(config: Config) -> None:
    """Begins the log, finishes any restore, and checks the game's files and the bot.

    A bad file stops neither an unfinished match, which has its own copy, nor a page that can replace it.
    """
    keep_log(DataFolder(config.board.folder))
    if notice := finish_restore(config.board.folder):
        report(notice)
    game = config.game.fitted()
    parse_level(game.bot_level)
    try:
        with plugins.named_if_failing(game.name):
            new_game(game.name, game.players, game.options, game.files(game.name))
    except LumiboardError as error:
        if not (config.owner.password_file or has_unfinished_match(config.board.folder)):
            raise
        report(f"{error} Unfinished matches go on, but no new one starts until this is mended.")


def serve(board: OwnedBoard, *, with_qr_code: bool, at_once: bool = False, until_over: bool = False) -> None:
    controller, simulated = board.controller, board.rig is not None
    if simulated or board.config.owner.password_file:
        controller.network.owner_page = Entrance(board).answer
    with stopped_by_signals(controller):
        controller.start(fresh=simulated, at_once=at_once)
        _say(_welcome(board, with_qr_code))
        try:
            controller.run(until_over=until_over)
        except Exception:
            REPORTS.exception("The board has stopped.")
            raise
        match = controller.table.match
        if until_over and match and (winners := match.state.view().public.winners):
            _say(f"Match {controller.table.record.match} is over: {' and '.join(winners)} won.")


def report(trouble: str) -> None:
    REPORTS.warning("%s", printable(trouble))
    with suppress(OSError, ValueError):
        print(f"lumiboard: {printable(trouble)}", file=sys.stderr, flush=True)


def _say(text: str) -> None:
    """Prints to standard output, unless that is closed."""
    with suppress(OSError, ValueError):
        print(text, flush=True)


def _welcome(board: OwnedBoard, with_qr_code: bool) -> str:
    controller, config, simulated = board.controller, board.config, board.rig is not None
    network, table = controller.network, controller.table
    rows = {"Table": network.url} if simulated else {}
    rows |= {
        "Phones": network.phone_url,
        **_owner_row(network, config),
        "MQTT": _broker(network, config),
        **_tls_rows(network),
        "Topics": f"{topics.root(config.board.id)}#",
        "Saved in": printable(str(config.board.folder)),
    }
    if board.settings_file.exists():
        rows["Settings"] = printable(str(board.settings_file))
    if controller.recorder:
        rows["Readings"] = printable(str(controller.recorder.path))
    kind = "board with no sensors" if config.sensors.kind == "none" else f"{config.sensors.kind} board"
    lines = [
        f"Lumiboard is ready on {'a simulated' if simulated else 'a'} {kind}.",
        "",
        *(f"  {name:<9} {value}" for name, value in rows.items()),
        "",
    ]
    if with_qr_code:
        lines.append(_qr_code(network.phone_url))
    if table.has_resumed:
        how = "hold OK and choose abandon" if config.buttons.fitted else "open Table on a player's phone"
        lines.append(
            f"Match {table.record.match} was unfinished, so {table.record.game} goes on. To end it, {how}."
        )
    lines.append("Every move is saved. Ctrl-C stops the board.")
    return "\n".join(lines)


def _owner_row(network: Network, config: Config) -> dict[str, str]:
    is_for_phones = network.https_port and config.owner.password_file
    root = f"https://{network.reachable_host}:{network.https_port}" if is_for_phones else network.url
    return {"Owner": f"{root}/owner"} if network.owner_page else {}


def _broker(network: Network, config: Config) -> str:
    if config.mqtt.broker:
        return printable(str(config.mqtt.address()))
    host = network.reachable_host
    return f"{host}:{network.mqtt_port}, or ws://{host}:{network.mqtt_ws_port} (MQTT 3.1.1 only)"


def _tls_rows(network: Network) -> dict[str, str]:
    if not network.https_port:
        return {}
    host = network.reachable_host
    broker = f", and mqtts://{host}:{network.mqtt_tls_port}" if network.mqtt_tls_port else ""
    return {"Seats": f"https://{host}:{network.https_port}/phone{broker}", "SHA-256": network.fingerprint}


def _qr_code(url: str) -> str:
    import segno

    picture = io.StringIO()
    has_blocks = "utf" in (getattr(sys.stdout, "encoding", None) or "").lower()
    segno.make(url, micro=False).terminal(picture, compact=has_blocks, border=2)
    return picture.getvalue()
