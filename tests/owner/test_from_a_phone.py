"""The owner's page from another machine."""

from benchmarks.harness.play import Play
from tests.support.lan import lan  # noqa: F401
from tests.support.owner import PASSWORD, OwnerClient, config_with_password


def on_the_board(lan, folder, *options):  # noqa: F811
    play = Play(folder, "--host", "0.0.0.0", "--sensors", "none", *options)
    with lan[0].entered():
        play.start()
    return play, f"http://{lan[0].address}:{play.http_port}", f"https://{lan[0].address}:{play.https_port}"


def test_it_is_on_https_alone(lan, tmp_path):  # noqa: F811
    play, plain_url, secure_url = on_the_board(lan, tmp_path, "--config", config_with_password(tmp_path))
    try:
        plain, secure = OwnerClient(plain_url), OwnerClient(secure_url, play.certificate).log_in()
        [cookie] = secure.cookies
        assert (cookie.secure, secure.send("GET", "/settings").status) == (True, 200)
        assert plain.send("GET", "").headers["Location"] == f"{secure_url}/owner" in play.output
        for claim in {}, {"X-Forwarded-Proto": "https"}, {"Host": "localhost"}:
            assert plain.send("POST", "/login", {"password": PASSWORD}, **claim).status == 403
            assert plain.send("GET", "/backup", Cookie=f"{cookie.name}={cookie.value}", **claim).status == 403
    finally:
        assert play.stop() == 0


def test_with_no_password_only_its_own_machine_has_it(lan, tmp_path):  # noqa: F811
    play, _, secure_url = on_the_board(lan, tmp_path)
    try:
        phone = OwnerClient(secure_url, play.certificate)
        assert {phone.send("GET", path, Host="localhost").status for path in ("", "/backup")} == {403}
        with lan[0].entered():
            assert OwnerClient(play.url).send("GET", "/backup").status == 200
    finally:
        assert play.stop() == 0
