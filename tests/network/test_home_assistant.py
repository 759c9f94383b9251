"""The discovery messages, read as Home Assistant reads them: Jinja templates over the board's real topics."""

import json
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from benchmarks.harness.mqtt import TABLE, Client, Mosquitto
from benchmarks.harness.play import Play, wait_for
from controller.config import Config
from controller.config.network import MqttSettings, WebSettings
from controller.config.table import BoardSettings
from controller.inputs import Brightness, Health
from controller.payloads import Message
from controller.runtime.network import topics
from controller.runtime.network.footprint import NOTE_FILE
from controller.runtime.serving import Network

JINJA = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
WILL = {"online": False, "version": "1"}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    with (
        Mosquitto(folder) as broker,
        Play(folder, "--pace", 0, "--seed", 1, "--config", broker.board_config(home_assistant=True)),
        Client(broker) as client,
    ):
        yield client


def entity(client, name):
    return client.latest(f"homeassistant/{name.replace('/', '/lumiboard_table/')}/config")


def render(template, **values):
    return JINJA.from_string(template).render(**values)


def shown(client, name, template="value_template"):
    found = entity(client, name)
    return render(found[template], value_json=client.latest(found["state_topic"].removeprefix(TABLE)))


def test_the_sensors_and_the_event_follow_a_match(client):
    sensors = ("stage", "player", "turn", "roll", "winner")
    assert [shown(client, f"sensor/{name}") for name in sensors] == ["lobby", *["None"] * 4]
    assert shown(client, "binary_sensor/health") == "OFF"
    assert client.join("red", "Zoé {{ 1 }}").ask("configure", players=2)["ok"] and client.ask("start")["ok"]
    wait_for(lambda: client.view["actions"] and client.state["turn"] == "red")
    assert [shown(client, f"sensor/{name}") for name in sensors[:3]] == ["playing", "Zoé {{ 1 }}", "red"]
    assert client.ask("leave")["ok"]
    wait_for(lambda: client.all("event")[-1]["code"] == "won")
    assert shown(client, "sensor/stage") == entity(client, "sensor/stage")["options"][-1] == "over"

    event = entity(client, "event/event")
    fired = [json.loads(render(event["value_template"], value_json=each)) for each in client.all("event")]
    assert {"match_started", "rolled", "won", "other"} <= {each["event_type"] for each in fired}
    assert {each.pop("event_type") for each in fired} <= set(event["event_types"])
    assert fired == client.all("event")


def test_the_light_dims_switches_off_and_comes_back_as_bright(client):
    light = entity(client, "light/light")
    for command, values, percent, state in (
        ("command_on_template", {"brightness": 1}, 1, ("on", "3")),
        ("command_on_template", {"brightness": 102}, 40, ("on", "102")),
        ("command_off_template", {}, 0, ("off", "0")),
        ("command_on_template", {}, 40, ("on", "102")),
    ):
        client.paho.publish(light["command_topic"], render(light[command], **values))
        wait_for(lambda wanted=percent: shown(client, "number/brightness") == str(wanted))
        assert (
            tuple(shown(client, "light/light", f"{key}_template") for key in ("state", "brightness")) == state
        )
    templates = ("availability_template", "state_template", "brightness_template")
    assert [render(light[key], value_json=WILL) for key in templates] == ["offline", "off", "0"]


@pytest.mark.parametrize(("buttons", "problem"), [({"buttons": {"ok": False}}, "ON"), ({}, "OFF")])
def test_a_faulty_button_is_a_problem(client, buttons, problem):
    template = entity(client, "binary_sensor/health")["value_template"]
    assert render(template, value_json={"sensors": {"ok": True}, **buttons}) == problem


class Board:
    """A board's network with no table behind it. It notes what would reach the table."""

    def __init__(self, config):
        self.inputs = []
        self.network = Network(config, self, lambda _: False)

    def post(self, given):
        self.inputs.append(given)
        return True

    post_last = post

    @property
    def healths(self):
        return [given for given in self.inputs if isinstance(given, Health)]

    @property
    def percents(self):
        return [given.percent for given in self.inputs if isinstance(given, Brightness)]


@contextmanager
def running(broker, folder, board_id="table", **mqtt):
    """Runs a `Board` on a `Mosquitto`, or for None on its embedded broker."""
    if broker:
        address, password = f"127.0.0.1:{broker.mqtt_port}", str(broker.password_file)
        mqtt = {"broker": address, "user": "lumiboard", "password_file": password} | mqtt
    settings = MqttSettings(port=0, ws_port=0, **mqtt)
    web = WebSettings(host="127.0.0.1", port=0, tls=False)
    board = Board(Config(board=BoardSettings(board_id, str(folder)), mqtt=settings, web=web))
    board.network.reserve_ports()
    board.network.start()
    try:
        board.network.publish(Message("status", b'{"online":true}', retain=True))
        board.network.publish(Message("state", b'{"seq":1}', retain=True))
        yield board
    finally:
        board.network.stop()


@pytest.fixture
def mosquitto(tmp_path):
    """The board's account may write under two more prefixes, which anyone may read."""
    broker = Mosquitto(tmp_path)
    more = "topic write attic/#\ntopic write cellar/#\npattern read attic/#\npattern read cellar/#\n"
    broker.acl.write_text(broker.acl.read_text() + more)
    with broker:
        yield broker


def set_brightness(client, payload, **options):
    client.paho.publish(f"{TABLE}brightness/set", payload, qos=1, **options).wait_for_publish()


@pytest.mark.parametrize("is_embedded", [False, True])
def test_a_retained_brightness_is_obeyed_only_as_it_is_sent(request, tmp_path, is_embedded):
    if broker := None if is_embedded else request.getfixturevalue("mosquitto"):
        with Client(broker) as earlier:
            set_brightness(earlier, "10", retain=True)
    with running(broker, tmp_path, home_assistant=True) as board, Client(broker or board.network) as client:
        assert client.latest("status")["online"]
        set_brightness(client, "20", retain=True)
        set_brightness(client, "on")
        wait_for(lambda: None in board.percents)
        assert board.percents == [20, None]


def retained(broker):
    """Returns the topics that a new subscriber is given."""
    found, answered = set(), []
    with Client(broker, filters=("nothing",)) as client:
        client.paho.on_message = lambda _client, _data, message: message.retain and found.add(message.topic)
        client.paho.on_unsubscribe = lambda *_: answered.append(True)
        client.paho.subscribe("#")
        client.paho.unsubscribe("nothing")
        wait_for(lambda: answered)
    return found


def wait_for_only(broker, *starts):
    """Waits until the retained topics are just those of these boards, and these `PREFIX/DEVICE`s."""

    def owner(topic):
        first, _, third, *_ = topic.split("/")
        return third if first == "lumiboard" else f"{first}/{third}"

    wait_for(lambda: set(map(owner, retained(broker))) == set(starts), starts)


def test_the_list_of_retained_topics_is_that_of_a_real_board(client):
    broker = SimpleNamespace(mqtt_port=client.paho.port)
    assert client.state and client.latest("prompt") and client.latest("status")
    own = {topic.removeprefix(TABLE) for topic in retained(broker) if topic.startswith(TABLE)}
    assert own == set(topics.RETAINED)


@pytest.mark.parametrize("is_embedded", [False, True])
def test_home_assistant_is_switched_on_and_off_while_the_board_runs(request, tmp_path, is_embedded):
    mosquitto = None if is_embedded else request.getfixturevalue("mosquitto")
    with running(mosquitto, tmp_path) as board, Client(broker := mosquitto or board.network) as client:
        for percent, on in enumerate([False, True, False, True]):
            board.network.use_home_assistant(on)
            wait_for_only(broker, "table", *["homeassistant/lumiboard_table"] * on)
            set_brightness(client, percent)
            time.sleep(0.1)
        wait_for(lambda: 3 in board.percents)
        assert board.percents == [1, 3]


def test_each_start_withdraws_what_the_last_one_left_and_no_longer_serves(mosquitto, tmp_path):
    for board_id, prefix, has_note in (
        ("table", "homeassistant", True),
        ("table", None, False),
        ("table", "attic", True),
        ("table", "cellar", True),
        ("den", "homeassistant", True),
        ("den", "attic", False),
        ("hall", None, True),
    ):
        if not has_note:
            (tmp_path / NOTE_FILE).unlink()
        mqtt = {"home_assistant": True, "discovery_prefix": prefix} if prefix else {}
        with running(mosquitto, tmp_path, board_id, **mqtt):
            wait_for_only(mosquitto, board_id, *[f"{prefix}/lumiboard_{board_id}"] * bool(prefix))


def test_the_topics_of_another_board_with_the_same_or_the_old_id_stay(mosquitto, tmp_path):
    (twin := tmp_path / "twin").mkdir()
    with running(mosquitto, tmp_path, home_assistant=True):
        wait_for_only(mosquitto, "table", "homeassistant/lumiboard_table")
        with running(mosquitto, twin) as board:
            wait_for(lambda: any(given.code == "broker_same_id" for given in board.healths))
        with running(mosquitto, twin, "den"):
            wait_for(lambda: '"table"' not in (twin / NOTE_FILE).read_text())
        wait_for_only(mosquitto, "table", "homeassistant/lumiboard_table", "den")


def test_a_broker_that_forbids_the_withdrawal_is_healthy(mosquitto, tmp_path):
    (note := tmp_path / NOTE_FILE).write_text('[{"broker": "", "board": "#"}')
    with running(mosquitto, tmp_path, discovery_prefix="forbidden") as board:
        wait_for(lambda: "forbidden" not in note.read_text())
        wait_for_only(mosquitto, "table")
        assert [given.ok for given in board.healths] == [True]
