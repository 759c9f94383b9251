"""Who gets in to the owner's page."""

import http.client
import json
import socket
from base64 import b64decode

import pytest
from websockets.sync.client import connect

from benchmarks.harness.mqtt import Client
from benchmarks.harness.play import Play, lumiboard, wait_for
from controller.owner import logins, password
from controller.owner.answers import PageError
from controller.owner.logins import Logins
from tests.lighting.reader import six_digits_going_by
from tests.support.owner import PASSWORD, OwnerClient, config_with_password

GUARDED = [
    *(f"GET {path}" for path in ("state", "settings", "backup", "log", "findings", "files", "kit", "wifi")),
    *("PUT settings", "PUT backup", "PUT file?key=map", "PUT wifi", "DELETE file?key=map"),
    *(f"POST {path}" for path in ("check", "reply", "mask", "power", "preview?key=map", "logout")),
]


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logins")
    with Play(folder, "--sensors", "none", "--config", config_with_password(folder)) as play:
        play.config = folder / "board.toml"
        yield play


@pytest.fixture
def play(board):
    board.config.with_name("password").write_text(PASSWORD)
    return board


def statuses(client, **headers):
    return {client.send(each.split()[0], f"/{each.split()[1]}", b"{}", **headers).status for each in GUARDED}


def test_nothing_but_the_page_itself_is_given_without_a_login(play):
    client = OwnerClient(play.url)
    assert (client.send("GET", "").status, statuses(client)) == (200, {401})
    assert statuses(client, Cookie="lumiboard_owner=made-up") == {401}
    answer = client.send("POST", "/login", {"password": f" {PASSWORD} "})
    assert all(part in answer.headers["Set-Cookie"] for part in ("HttpOnly", "SameSite=Strict"))
    [cookie] = client.cookies
    assert (cookie.path, client.send("GET", "/settings").headers["Cache-Control"]) == ("/owner", "no-store")
    client.ask("POST", "/logout")
    assert statuses(client, Cookie=f"{cookie.name}={cookie.value}") == {401}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "other.example"},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
    ids=str,
)
def test_another_origin_or_a_plain_proxy_is_refused_even_with_the_cookie(play, headers):
    client = OwnerClient(play.url).log_in()
    assert statuses(client, **headers) == {403}
    assert client.send("POST", "/login", {"password": PASSWORD}, **headers).status == 403


def test_a_new_password_ends_old_logins_however_it_is_set(play):
    one, other, file = (
        OwnerClient(play.url).log_in(),
        OwnerClient(play.url).log_in(),
        play.config.with_name("password"),
    )
    assert one.send("POST", "/password", {"old": PASSWORD, "new": "short"}).json["error"] == "weak_password"
    assert one.send("POST", "/password", {"new": "chosen by me"}).json["error"] == "wrong_password"
    one.ask("POST", "/password", {"old": PASSWORD, "new": "choisi l’été"})
    assert [each.send("GET", "/state").status for each in (one, other)] == [200, 401]
    assert ("choisi" in file.read_text(), file.stat().st_mode & 0o777) == (False, 0o600)
    assert other.send("POST", "/login", {"password": file.read_text()}).status == 401
    other.log_in("choisi\u00a0l’e\u0301te\u0301")

    made = lumiboard("password", "--config", play.config).stdout.split()[-1]
    assert [each.send("GET", "/state").status for each in (one, other)] == [401, 401]
    shown = one.log_in(made).send("GET", "/log").body.decode() + play.output + play.errors
    assert not any(each in shown for each in (PASSWORD, "choisi", made))


@pytest.mark.parametrize("content", [None, "", " \n"])
def test_with_no_password_in_its_file_nobody_gets_in(play, content):
    client, file = OwnerClient(play.url).log_in(), play.config.with_name("password")
    file.unlink() if content is None else file.write_text(content)
    assert client.send("POST", "/login", {"password": ""}).status == 400
    assert statuses(client) == {400}


@pytest.mark.parametrize("path", ["login", "settings", "backup", "preview?key=map"])
def test_a_body_past_the_limit_is_refused_before_it_is_sent(play, path):
    [cookie] = OwnerClient(play.url).log_in().cookies
    method = "PUT" if path in ("settings", "backup") else "POST"
    with socket.create_connection(("127.0.0.1", play.http_port), 20) as line:
        head = f"Host: localhost\r\nCookie: {cookie.name}={cookie.value}\r\nContent-Length: {(128 << 20) + 1}"
        line.sendall(f"{method} /owner/{path} HTTP/1.1\r\n{head}\r\n\r\n".encode())
        assert line.recv(12) == b"HTTP/1.1 413"


def test_so_is_one_that_gives_no_length(play):
    line = http.client.HTTPConnection("127.0.0.1", play.http_port, timeout=20)
    line.request("POST", "/owner/login", iter([b" " * 9000] * 2))
    assert line.getresponse().status == 413
    line.close()


@pytest.mark.parametrize(
    "body", [b"", b"[]", b'{"password": 1}', b'{"password": "\\ud800"}', b"\xff", b"[" * 9000]
)
def test_junk_is_refused(play, body):
    assert OwnerClient(play.url).send("POST", "/login", body).status == 400


def test_guesses_are_limited_for_each_address_and_for_all_together(tmp_path, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    (tmp_path / "password").write_text(PASSWORD)
    door = Logins(tmp_path / "password")

    def guess(address, typed="wrong", **how):
        try:
            door.change_password(address, "a new password", **how) if how else door.log_in(address, typed)
        except PageError as error:
            return error.status
        return 200

    assert [guess("owner", PASSWORD) for _ in range(50)] == [200] * 50
    assert [
        guess("a"),
        guess("a", old="wrong"),
        guess("a", codes=("1", "2")),
        guess("a", codes=("", "")),
    ] == [401] * 4
    assert [guess("a"), guess("a"), guess("a", PASSWORD), guess("owner", PASSWORD)] == [401, 429, 429, 200]
    assert [guess(f"address {n}") for n in range(40)].count(401) == 25
    now[0] += 60
    token = door.log_in("a", PASSWORD)
    assert door.is_valid(token)
    now[0] += logins.LOGIN_SECONDS
    assert not door.is_valid(token)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_password_file_from_any_editor_is_read(tmp_path, encoding):
    (tmp_path / "password").write_text("mot de passe d’été\n", encoding, newline="\r\n")
    assert password.matches("mot de passe d’été", password.read_password(tmp_path / "password"))


def test_the_code_on_the_lights_sets_a_password_once_and_is_never_published(play):
    old, client = OwnerClient(play.url).log_in(), OwnerClient(play.url)

    def reset(code):
        return client.send("POST", "/password", {"code": code, "new": "from the board"}).status

    assert reset("") == 401
    with Client(play) as watcher, connect(f"ws://127.0.0.1:{play.http_port}/sim/ws", max_queue=None) as board:
        board.send(json.dumps({"op": "pick", "path": ["password"]}))
        wait_for(lambda: watcher.latest("prompt")["code"] == "password")
        frames = (b64decode(message["leds"]) for message in map(json.loads, board) if "leds" in message)
        code = six_digits_going_by(frames)
        assert (
            reset(f"{code[:3]} {code[3:]}"),
            client.send("GET", "/state").status,
            old.send("GET", "/state").status,
        ) == (
            200,
            200,
            401,
        )
        wait_for(lambda: watcher.latest("prompt")["code"] == "lobby")
        assert (reset(code), code in json.dumps(watcher.heard)) == (401, False)
    client.log_in("from the board")
