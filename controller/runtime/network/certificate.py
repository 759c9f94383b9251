"""The certificate that the board shows over TLS: the owner's, or else one that it makes and keeps."""

import logging
import os
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from controller.config.network import WebSettings
from controller.runtime.network.addresses import host_name, own_hosts, parse_address
from engine.atomic_file import PRIVATE, writing_whole
from engine.errors import LumiboardError
from engine.textfile import printable, read_start, text_of

# Apple's devices refuse a certificate that lasts longer than 825 days.
_LIFETIME = timedelta(days=820)
_CLOCK_SLACK = timedelta(days=2)
_HOTSPOT = "10.42.0.1"
_MAX_BYTES = 2**18
_MEMORY_FOLDER = "/dev/shm"
_PEM = serialization.Encoding.PEM
_log = logging.getLogger(__name__)


class Certificate(NamedTuple):
    """A certificate, followed by those that vouch for it, and its key."""

    chain: list[x509.Certificate]
    key: PrivateKeyTypes

    @property
    def chain_pem(self) -> bytes:
        return b"".join(each.public_bytes(_PEM) for each in self.chain)

    @property
    def key_pem(self) -> bytes:
        return self.key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())

    @property
    def fingerprint(self) -> str:
        return self.chain[0].fingerprint(hashes.SHA256()).hex(":").upper()

    def server_context(self) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        # `ssl` reads only files. One in memory keeps the key off the disk, which may also be full.
        with TemporaryDirectory(dir=_MEMORY_FOLDER if os.access(_MEMORY_FOLDER, os.W_OK) else None) as folder:
            (file := Path(folder, "both.pem")).write_bytes(self.chain_pem + self.key_pem)
            try:
                context.load_cert_chain(file)
            except ssl.SSLError as error:
                raise LumiboardError(
                    f"The [web] cert_file cannot be used for TLS ({error.reason}): "
                    "get one with an EC key, or an RSA key of at least 2,048 bits."
                ) from None
        return context


def certificate_for(web: WebSettings, data_folder: Path) -> Certificate:
    """Returns the owner's certificate, or raises `LumiboardError`. If there is none, returns the board's."""
    if web.cert_file:
        return _read(Path(web.cert_file), Path(web.key_file or web.cert_file))
    cert_file, key_file = data_folder / "certificate.pem", data_folder / "key.pem"
    # Every phone warns again about a new certificate, so a new name or address is no reason for one.
    with suppress(LumiboardError):
        kept = _read(cert_file, key_file)
        if kept.chain[0].not_valid_after_utc > datetime.now(UTC):
            return kept
    made = _make([*own_hosts(), _HOTSPOT, *map(host_name, (*web.names, web.url))])
    try:
        for path, content, mode in ((key_file, made.key_pem, PRIVATE), (cert_file, made.chain_pem, 0o644)):
            with writing_whole(path, mode, data_folder) as draft:
                draft.write_bytes(content)
    except OSError as error:
        _log.warning(
            "lumiboard: The board's certificate cannot be kept in %s (%s), so phones will warn again after "
            "the next start. Check the free space and the rights there.",
            printable(str(data_folder)),
            error.strerror,
        )
    return made


def _make(hosts: list[str]) -> Certificate:
    key, start = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - _CLOCK_SLACK
    serial = x509.random_serial_number()
    # Clients look a trusted certificate up by its name, so each has its own.
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"Lumiboard {serial:x}"[:18])])
    names = [
        x509.IPAddress(ip_address(host)) if parse_address(host) else x509.DNSName(host)
        for host in dict.fromkeys(hosts)
        if host and host.isascii()
    ]
    public = key.public_key()
    builder = x509.CertificateBuilder(name, name, public, serial, start, start + _LIFETIME)
    for extension in (
        x509.BasicConstraints(ca=False, path_length=None),
        x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]),
        x509.SubjectAlternativeName(names),
        x509.SubjectKeyIdentifier.from_public_key(public),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(public),
    ):
        builder = builder.add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
    return Certificate([builder.sign(key, hashes.SHA256())], key)


def _read(cert_file: Path, key_file: Path) -> Certificate:
    certificate_name = f"[web] cert_file {printable(str(cert_file))}"
    key_name = certificate_name if key_file == cert_file else f"[web] key_file {printable(str(key_file))}"
    try:
        chain = x509.load_pem_x509_certificates(_read_pem(cert_file, "[web] cert_file"))
        public_keys: list[object] = [each.public_key() for each in chain]
    except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
        raise LumiboardError(
            f"The {certificate_name} holds no certificate that can be read. "
            "Give a PEM file, with a BEGIN CERTIFICATE line."
        ) from None
    try:
        key = serialization.load_pem_private_key(_read_pem(key_file, "[web] key_file"), None)
    except TypeError:
        raise LumiboardError(
            f"The key in the {key_name} has a password. Remove it with: openssl pkey -in OLD -out NEW"
        ) from None
    except (ValueError, UnsupportedAlgorithm):
        raise LumiboardError(
            f"The {key_name} holds no key that can be read. "
            "Set key_file to a PEM file with a BEGIN PRIVATE KEY line."
        ) from None
    if key.public_key() not in public_keys:
        raise LumiboardError(
            f"The {key_name} has the key of another certificate. Give the key that belongs to cert_file."
        )
    # Some authorities put their own certificates first, and TLS wants them last.
    chain.insert(0, chain.pop(public_keys.index(key.public_key())))
    return Certificate(chain, key)


def _read_pem(path: Path, what: str) -> bytes:
    """Returns the file as plain text. It is empty for a binary form, such as DER or PKCS #12."""
    data = read_start(path, _MAX_BYTES + 1, what)
    return text_of(data, path, _MAX_BYTES, what).encode() if b"-----" in data.replace(b"\0", b"") else b""
