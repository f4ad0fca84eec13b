"""A stock Firefox, driven through its Marionette protocol. Playwright needs a Firefox of its own."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

from tests.skipping import skip_outside_ci

PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
}


@contextmanager
def firefox(profile):
    """Yield a function that sends a WebDriver command and returns its value."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        skip_outside_ci("needs Firefox on the PATH")
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            address = "127.0.0.1", _port(profile / "MarionetteActivePort", process)
            with socket.create_connection(address, 120) as connection, connection.makefile("rb") as stream:

                def send(name, **parameters):
                    message = json.dumps([0, 0, f"WebDriver:{name}", parameters])
                    connection.sendall(f"{len(message)}:{message}".encode())
                    _, _, error, result = _receive(stream)
                    assert not error, error
                    return result.get("value")

                _receive(stream)  # the greeting
                send("NewSession")
                yield send
        finally:
            process.terminate()


def _port(file, process):
    for _ in range(1200):
        assert process.poll() is None, "Firefox ended at its start"
        if file.exists() and (port := file.read_text()):
            return int(port)
        time.sleep(0.1)
    raise TimeoutError("Firefox did not start")


def _receive(stream):
    length = b""
    while (digit := stream.read(1)).isdigit():
        length += digit
    return json.loads(stream.read(int(length)))
