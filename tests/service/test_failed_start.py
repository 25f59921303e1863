"""A service that cannot start stops, whoever runs it."""

import os
import subprocess
import sys


def test_uvicorn_with_workers_stops_when_the_model_is_missing(tmp_path):
    command = [sys.executable, "-m", "uvicorn", "wordcompany.app.main:app", "--workers", "2", "--port", "0"]
    environment = os.environ | {"WORDCOMPANY_MODEL": str(tmp_path / "absent.npz")}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            errors = server.communicate(timeout=60)[1]
        finally:
            server.terminate()
    assert "absent.npz" in errors
    assert "Traceback" not in errors
