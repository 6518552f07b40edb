"""The real server, with a plain client and with a browser."""

import httpx
import pytest

from heapbase_builder.store.store import Store
from tests.heapbase.web.visitor import LAPTOP, Visitor, serving

PATIENCE_MS = 60_000


class Client(httpx.Client):
    def job(self, name, **request):
        return self.finish(self.post(f"/jobs/{name}", json=request).json())

    def finish(self, reply):
        while reply["state"] == "running":
            reply = self.get(f"/jobs/{reply['id']}").json()
        return reply

    def upload(self, name, data):
        return self.post("/uploads", files={"files": (name, data)}).json()["upload"]


@pytest.fixture(scope="module")
def page_store(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("store"))


@pytest.fixture(scope="module")
def url(page_store):
    with serving(page_store, 0) as url:
        yield url


@pytest.fixture(scope="module")
def client(url):
    with Client(base_url=url, trust_env=False, timeout=120) as client:
        yield client


@pytest.fixture(scope="module")
def tab(browser):
    """One tab for a module's tests, since a new one costs a process."""
    tab = browser.new_page()
    tab.set_default_timeout(PATIENCE_MS)
    return tab


@pytest.fixture
def page(tab, url):
    """It fails on a script error, on anything that the page's policy blocks, and on a request to another host."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: message.type == "error" and faults.append(message.text),
        "request": lambda request: request.url.startswith((url, "data:")) or faults.append(request.url),
    }
    tab.set_viewport_size(LAPTOP)
    tab.goto(url)
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.goto(f"{url}static/icon.svg")
    tab.evaluate("sessionStorage.clear()")
    assert not faults


@pytest.fixture
def visitor(page):
    return Visitor(page)
