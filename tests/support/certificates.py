"""An owner's certificate, made as an owner would."""

import subprocess

from benchmarks.harness.programs import program


def make_certificate(folder, name="own", address="127.0.0.1", key="ec -pkeyopt ec_paramgen_curve:prime256v1"):
    """Returns the paths of the certificate and of its key."""
    files = folder / f"{name}.crt", folder / f"{name}.key"
    make = f"req -x509 -newkey {key} -nodes -subj /CN={name} -days 1 -addext subjectAltName=IP:{address}"
    command = [program("openssl"), *make.split(), "-out", files[0], "-keyout", files[1]]
    subprocess.run(command, check=True, capture_output=True)
    return files
