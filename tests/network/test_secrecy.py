"""Nobody sees or does what isn't theirs, on both brokers."""

import json

import pytest

from benchmarks.harness.mqtt import TABLE
from benchmarks.harness.play import wait_for
from controller.runtime.network import limits

PUBLIC = {"status", "setup", "state", "prompt", "event", "speech", "sound"}


def others_topics(client):
    return (
        {topic for topic, _ in client.heard[:]}
        - PUBLIC
        - {f"client/{client.id}/{t}" for t in ("view", "response")}
    )


@pytest.mark.parametrize(
    ("start_board", "websocket"),
    [("embedded", False), ("embedded", True), ("mosquitto", False)],
    indirect=["start_board"],
)
def test_a_rival_hears_nothing_private_however_it_subscribes(board, websocket):
    red = board.client(websocket=websocket).join("red")
    filters = ["#", "+/+/+/client/+/view", f"{TABLE}client/#", f"{TABLE}client/{red.id}/view", "$SYS/#"]
    blue = board.client(websocket=websocket, filters=filters).join("blue")
    tricksters = [board.client(client_id=name, filters=["#"]) for name in ("client", f"{red.id}/view")]
    assert red.ask("sync")["ok"] and red.view["key"]
    latecomer = board.client(filters=filters)
    assert latecomer.ask("sync")["ok"] and blue.ask("sync")["ok"]
    assert latecomer.view["seat"] is None
    for client in (blue, latecomer, board.watcher, *tricksters):
        assert others_topics(client) == set()
        assert red.id not in json.dumps(client.heard)


def test_nobody_forges_public_state_or_anothers_request_even_by_a_will(board):
    red, forged = board.client().join("red"), json.dumps({"op": "leave", "forged": True})
    for topic in ("state", "status", "event", f"client/{red.id}/request", f"client/{red.id}/view"):
        forger = board.client(will=(TABLE + topic, forged))
        forger.paho.publish(TABLE + topic, forged, retain=True)
        assert forger.ask("sync")["ok"]
        forger.paho.loop_stop()
        forger.paho.socket().close()
    assert red.ask("sync")["ok"]
    latecomer = board.client()
    assert latecomer.state["seats"]["red"]["holder"] == "phone"
    assert "forged" not in json.dumps([red.heard, latecomer.heard, board.watcher.heard])


def test_a_reused_client_id_inherits_no_secret(board):
    with board.client(persistent=True) as first:
        assert first.join("red").view["key"]
        assert first.ask("leave")["ok"]
    again = board.client(client_id=first.id, persistent=True)
    assert again.ask("sync")["ok"] and again.view["seat"] is None
    assert not any("key" in payload for _, payload in again.heard)


def test_a_stranger_neither_acts_nor_abandons_nor_replays_the_match(board):
    board.client().join("red")
    stranger, state = board.client(), board.watcher.state
    for op, fields, code in (
        ("act", {"seq": state["seq"], "action": "roll"}, "not_seated"),
        ("abandon", {}, "not_seated"),
        ("join", {"seat": "red"}, "approval_needed"),
        ("replay", {"match": state["match"]}, "no_such_match"),
    ):
        assert stranger.ask(op, **fields)["error"]["code"] == code


def test_bad_requests_get_a_coded_refusal(board):
    client = board.client()
    for number, (rest, code) in enumerate(
        (
            (f'"op": "sync", "x": "{"x" * limits.REQUEST_BYTES}"}}', "too_large"),
            (f'"op": "sync", "x": "{"x" * 500_000}"}}', "too_large"),
            (f'"op": "sync", "x": {"[" * 1000}{"]" * 1000}}}', "too_deep"),
            ('"op": "fly"}', "malformed"),
            ('"op": "act", "seq": "1", "action": 3}', "malformed"),
            ('"op": ', "malformed"),
        ),
        100,
    ):
        client.send(f'{{"id": {number}, {rest}')
        assert client.answer(number)["error"]["code"] == code
    client.send('{"id": "kept", "op": "join", "seat": "red"}', retain=True)
    assert not client.answer("kept")["ok"]
    assert board.client(client_id="short").ask("sync")["error"]["code"] == "bad_client_id"

    for number in range(1000):
        client.send(json.dumps({"id": f"flood {number}", "op": "sync"}))
    answers = f"client/{client.id}/response"
    wait_for(lambda: any(a.get("error", {}).get("code") == "too_frequent" for a in client.all(answers)))
    assert all(client.answer(f"flood {number}")["ok"] for number in range(40))
    assert board.client().join("red")
