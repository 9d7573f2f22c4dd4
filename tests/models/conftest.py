import shutil
import ssl
import subprocess
from types import SimpleNamespace

import pytest

from tests.support import skip_outside_ci


@pytest.fixture
def certificate(tmp_path):
    """A self-signed one for 127.0.0.1, and a server's context that holds it."""
    if not shutil.which("openssl"):
        skip_outside_ci("needs the openssl command")
    file, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-out", file, "-keyout", key], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file, key)
    return SimpleNamespace(file=file, context=context)
