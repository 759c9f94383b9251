"""The board's own certificate, and an owner's."""

import subprocess
from datetime import timedelta

import pytest
from cryptography import x509

from benchmarks.harness.play import Play
from benchmarks.harness.programs import program
from benchmarks.harness.record import full_disk
from controller.config.network import WebSettings
from controller.runtime.network import certificate
from controller.runtime.network.certificate import certificate_for
from engine import LumiboardError
from tests.support.certificates import make_certificate


def test_the_boards_own_has_its_names_and_outlasts_a_change_of_them(tmp_path):
    made = certificate_for(WebSettings(names=("games.example", "été.example", "")), tmp_path)
    (own,) = made.chain
    names = own.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert {"games.example", "localhost", "10.42.0.1"} < {str(name.value) for name in names}
    assert own.not_valid_after_utc - own.not_valid_before_utc < timedelta(days=825)
    assert (tmp_path / "key.pem").stat().st_mode & 0o777 == 0o600
    assert certificate_for(WebSettings(), tmp_path).fingerprint == made.fingerprint


@pytest.mark.parametrize("fault", ["expired", "key.pem", "certificate.pem"])
def test_one_that_has_expired_or_is_damaged_is_made_again(tmp_path, monkeypatch, fault):
    with monkeypatch.context() as patch:
        if fault == "expired":
            patch.setattr(certificate, "_LIFETIME", timedelta(days=1))
        first = certificate_for(WebSettings(), tmp_path)
    if fault != "expired":
        (tmp_path / fault).write_bytes((tmp_path / fault).read_bytes()[:100])
    second, third = (certificate_for(WebSettings(), tmp_path) for _ in range(2))
    assert first.fingerprint != second.fingerprint == third.fingerprint


def test_one_that_cannot_be_kept_serves_all_the_same(tmp_path, caplog):
    with full_disk():
        made = certificate_for(WebSettings(), tmp_path)
    assert made.server_context() and "cannot be kept" in caplog.text and not list(tmp_path.iterdir())


def test_on_loopback_there_is_none(tmp_path):
    with Play(tmp_path) as play:
        assert "https" not in play.output and not play.certificate.exists()


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_an_owners_may_be_one_file_in_any_order_saved_on_windows(tmp_path, encoding):
    (own, key), (authority, _) = make_certificate(tmp_path), make_certificate(tmp_path, "authority")
    text = "".join(path.read_text() for path in (key, authority, own))
    (tmp_path / "all.pem").write_text(text, encoding, newline="\r\n")
    read = certificate_for(WebSettings(cert_file=str(tmp_path / "all.pem")), tmp_path)
    assert read.server_context() and read.chain_pem == own.read_bytes() + authority.read_bytes()


@pytest.mark.parametrize(
    ("cert_file", "key_file", "words"),
    [
        ("absent.crt", "own.key", "cert_file .*absent.crt does not exist"),
        ("own.key", "own.crt", "cert_file .* holds no certificate"),
        ("own.der", "own.key", "cert_file .* Give a PEM file"),
        ("own.crt", "", "holds no key.* Set key_file"),
        ("own.crt", "other.key", "key of another certificate"),
        ("own.crt", "locked.key", "has a password"),
        ("weak.crt", "weak.key", "2,048 bits"),
    ],
)
def test_an_owners_mistake_is_named(tmp_path, cert_file, key_file, words):
    make_certificate(tmp_path), make_certificate(tmp_path, "other")
    make_certificate(tmp_path, "weak", key="rsa:1024")
    for line in (
        "x509 -in own.crt -outform der -out own.der",
        "pkey -in own.key -aes128 -passout pass:x -out locked.key",
    ):
        subprocess.run([program("openssl"), *line.split()], cwd=tmp_path, check=True)
    settings = WebSettings(
        cert_file=str(tmp_path / cert_file), key_file=key_file and str(tmp_path / key_file)
    )
    with pytest.raises(LumiboardError, match=words):
        certificate_for(settings, tmp_path).server_context()
