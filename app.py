"""`python app.py` runs the dashboard on this machine, and `gunicorn app:server` serves it."""

from components import Config, create_app
from rootunroot.cli.serve import run

app = create_app(Config.from_environment())
server = app.server

if __name__ == "__main__":
    run(server, "127.0.0.1", port=None, open_browser=False)
