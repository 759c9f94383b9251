"""Tells the install script what mosquitto needs. Its arguments are CONFIG, PEM and ROOT.

It prints the board's id, and then `tls` or `plain`. With TLS, it writes the certificate and its key to PEM.
ROOT is the script's `--root`, or else empty.
"""

import sys
from pathlib import Path

from controller.config import load_config
from controller.runtime.network.certificate import certificate_for
from engine.atomic_file import PRIVATE, writing_whole
from engine.errors import LumiboardError


def main(config_file: Path, pem: Path, root: str) -> None:
    config = load_config(config_file)
    if config.web.tls:
        folder = config.board.folder
        if root and not folder.is_relative_to(Path(root).absolute()):
            folder = Path(f"{root}/{folder}")
        folder.mkdir(0o700, parents=True, exist_ok=True)
        certificate = certificate_for(config.web, folder)
        # A certificate that TLS refuses would keep mosquitto from starting at all.
        certificate.server_context()
        with writing_whole(pem, PRIVATE) as draft:
            draft.write_bytes(certificate.chain_pem + certificate.key_pem)
    print(config.board.id, "tls" if config.web.tls else "plain")


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
    except (LumiboardError, OSError) as error:
        sys.exit(f"lumiboard: {error}")
