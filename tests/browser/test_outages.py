import os
import signal
import socket
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.servers import fetch, free_port, serving


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker through /proc")
def test_an_upload_outlives_a_worker_killed_in_another_upload_and_a_restart(visit, tmp_path):
    port, pid, file = free_port(), tmp_path / "pid", tmp_path / "numbers.csv"
    file.write_text("x\n" + "\n".join(str(i**0.5) for i in range(345)))
    command = [sys.executable, "-m", "gunicorn", "app:server", "-b", f"127.0.0.1:{port}", "-p", pid]
    with serving(command, port, tmp_path) as url:
        app = visit(url)
        app.choose_files(file)
        app.shows("345")
        with socket.create_connection(("127.0.0.1", port)) as half_sent:
            half_sent.sendall(b"PUT /upload HTTP/1.1\r\nHost: localhost\r\n")
            half_sent.sendall(b"Content-Length: 1000\r\n\r\nx\n1\n2\n")
            for _ in range(200):
                if any(tmp_path.rglob("*.part")):
                    break
                time.sleep(0.05)
            master = pid.read_text().strip()
            worker = Path(f"/proc/{master}/task/{master}/children").read_text()
            os.kill(int(worker), signal.SIGKILL)
        time.sleep(0.2)
        fetch(f"{url}health")
        app.page.reload()
        app.shows("345")
        assert len(list(tmp_path.rglob("*.table"))) == 1
    with serving(command, port, tmp_path):
        with app.redrawn():
            app.type("bins", 21)
        expect(app.page.locator("#headline")).to_contain_text("345")
        app.page.close()
