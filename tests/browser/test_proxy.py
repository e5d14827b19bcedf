"""The nginx configuration of docs/deploy.md, on a port other than 80."""

import shutil
import sys

import pytest

from tests.app.test_docs import blocks
from tests.servers import free_port, serving

pytestmark = pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")


def test_an_upload_goes_through_nginx(visit, tmp_path, write):
    inner, outer = free_port(), free_port()
    location = blocks("docs/deploy.md", "nginx")[0].replace(":8000", f":{inner}")
    folders = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{name}_temp_path {tmp_path / name};" for name in folders)
    configuration = write(
        f"daemon off; master_process off; pid {tmp_path / 'pid'}; events {{}}"
        f"http {{ access_log off; {scratch} server {{ listen 127.0.0.1:{outer}; {location} }} }}",
        "nginx.conf",
    )
    gunicorn = [sys.executable, "-m", "gunicorn", "app:server", "-b", f"127.0.0.1:{inner}"]
    nginx = ["nginx", "-e", "stderr", "-c", configuration]
    with serving(gunicorn, inner, tmp_path), serving(nginx, outer, tmp_path) as url:
        app = visit(url)
        app.choose_files(write(["x", *(str(i**0.5) for i in range(345))]))
        app.shows("345")
        app.page.close()
