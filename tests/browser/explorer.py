"""The Explore page, as a user works it."""

from contextlib import contextmanager

from playwright.sync_api import expect

expect.set_options(timeout=30_000)

PLOT = "document.querySelector('#plots .js-plotly-plot')"
TRACES = (
    f"Object.fromEntries({PLOT}.calcdata.map(c => [c[0].trace.name, Array.from(c[0].trace.y)]))"
)


class Explorer:
    def __init__(self, page, url):
        self.page, self.url, self.problems = page, url, []
        self.origin = "/".join(url.split("/")[:3]) + "/"
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("console", self._on_console)
        page.on("request", self._on_request)
        page.goto(url)
        page.locator(".plots .annotation").locator("visible=true").first.wait_for()
        self.settle()

    def _on_console(self, message):
        # The browser logs a refused upload itself; the page shows its reason.
        if message.type == "error" and "status of 422" not in message.text:
            self.problems.append(message.text)

    def _on_request(self, request):
        if not request.url.startswith((self.origin, "data:", "blob:")):
            self.problems.append(f"called {request.url}")

    def settle(self):
        """Wait until no request has been under way for a few frames."""
        self.page.evaluate(
            """async () => {
                const deadline = performance.now() + 120_000;
                for (let calm = 0; calm < 10; ) {
                    if (performance.now() > deadline) throw new Error("The page stays busy.");
                    await new Promise(requestAnimationFrame);
                    calm = document.querySelector('.busy, #uploading:not([hidden])') ? 0 : calm + 1;
                }
            }"""
        )

    def traces(self):
        return self.page.evaluate(TRACES)

    @contextmanager
    def redrawn(self):
        self.page.evaluate(f"window.drawn = {PLOT}.data")
        yield
        self.page.wait_for_function(f"() => window.drawn !== {PLOT}.data")
        self.settle()

    def shows(self, text, selector="#headline"):
        expect(self.page.locator(selector)).to_contain_text(text)
        self.settle()

    def choose_files(self, *paths):
        with self.page.expect_file_chooser() as chooser:
            self.page.locator(".dropzone:visible").click()
        chooser.value.set_files(paths)

    def drop(self, path):
        transfer = self.page.evaluate_handle(
            """([name, bytes]) => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([Uint8Array.from(bytes, c => c.charCodeAt(0))], name));
                return transfer;
            }""",
            [path.name, path.read_bytes().decode("latin-1")],
        )
        self.page.dispatch_event("main", "drop", {"dataTransfer": transfer})

    def paste(self, text):
        self.page.evaluate(
            """text => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
            }""",
            text,
        )

    def turn_to(self, name):
        self.page.click(f"#link-{name}")
        self.page.locator(f"#page-{name}").wait_for()
        self.settle()

    def answer(self, label):
        self.page.locator(".answers").get_by_role("button", name=label).click()
        self.settle()

    def load_settings(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.page.click("#load-settings")
        chooser.value.set_files(path)
        self.settle()

    def reload(self):
        self.page.reload()
        self.page.locator(".page").wait_for()
        self.settle()

    def script(self):
        """What Copy as Python gives."""
        self.unfold("Download")
        self.page.get_by_role("button", name="Copy as Python").click()
        expect(self.page.locator("#script-dialog")).to_be_visible()
        text = self.page.inner_text("#script-text")
        self.page.click("#script-close")
        return text

    @property
    def owner(self):
        return self.page.evaluate("rootunroot.state().owner")

    def unfold(self, title):
        self.page.locator("summary:visible", has_text=title).click()

    def pick(self, control, label):
        self.page.click(f"#{control}")
        self.page.locator(".dash-dropdown-content").get_by_text(label).first.click()
        self.page.keyboard.press("Escape")
        self.settle()

    def search(self, control, label):
        """In a dropdown too long to scroll through."""
        self.page.click(f"#{control}")
        self.page.fill(".dash-dropdown-search", label)
        self.page.locator(".dash-dropdown-content").get_by_text(label).first.click()
        self.settle()

    def press(self, control, label):
        self.page.locator(f"#{control} label", has_text=label).click()

    def type(self, control, value):
        self.page.fill(f"#{control}", str(value))
        self.page.press(f"#{control}", "Enter")

    def nudge(self, dial, key):
        self.page.locator(f"#{dial}-slider [role=slider]").press(key)

    def download(self, label):
        self.unfold("Download")
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=label).click()
        return download.value.path()
