"""An upload, a drag and a paste in Debian's Firefox, which Playwright cannot drive."""

import shutil
import subprocess

import pytest

from tests.samples import stamps
from tests.servers import free_port

# It needs telnetlib, which Python 3.13 removed.
marionette = pytest.importorskip("marionette_driver", exc_type=ImportError)

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not FIREFOX, reason="needs Firefox")]


@pytest.fixture
def firefox(tmp_path):
    port, profile = free_port(), tmp_path / "profile"
    profile.mkdir()
    # No name is resolved, so Firefox's own services call no host.
    settings = f'user_pref("marionette.port", {port}); user_pref("network.dns.disabled", true);'
    (profile / "user.js").write_text(settings)
    command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            client = marionette.marionette.Marionette("127.0.0.1", port=port)
            client.raise_for_port(timeout=120, check_process_status=False)
            client.start_session({"strictFileInteractability": False})  # Ours is hidden.
            client.set_window_rect(width=1366, height=900)
            yield client
            client.delete_session()
        finally:
            process.terminate()


def test_an_upload_a_drag_and_a_paste(firefox, address, write):
    def find(selector):
        return firefox.find_element(marionette.By.CSS_SELECTOR, selector)

    def shows(text, selector):
        not_yet = (
            marionette.errors.NoSuchElementException,
            marionette.errors.StaleElementException,
        )
        waiting = marionette.Wait(firefox, timeout=60, ignored_exceptions=not_yet)
        waiting.until(lambda _: text in find(selector).get_property("textContent"))

    def with_control(keys):
        keyboard = firefox.actions.sequence("key", "keyboard").key_down(
            marionette.keys.Keys.CONTROL
        )
        keyboard.send_keys(keys).key_up(marionette.keys.Keys.CONTROL).perform()

    firefox.navigate(address)
    shows("Roots", "#plots")
    find("#file-input").send_keys(str(write(["time", *map(str, stamps(700))])))
    shows("700 arrivals", "#headline")

    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    thumb = find("#bins-slider [role=slider]")
    mouse.pointer_move(0, 0, origin=thumb).pointer_down()
    mouse.pointer_move(2, round(thumb.rect["y"]), duration=300).pointer_up().perform()
    shows("in 4 bins", "#plots")

    # A real copy and paste, of text that the page already shows.
    firefox.execute_script(
        """const text = document.querySelector("main").appendChild(document.createElement("p"));
        text.textContent = "1.5 2.25 4 8.5 9 11.75";
        document.activeElement.blur();
        getSelection().selectAllChildren(text);"""
    )
    with_control("cv")
    shows("Replace what is loaded?", "#question")
    find("#question button").click()
    shows("6 values", "#headline")
