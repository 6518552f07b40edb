import threading

import httpx
import pytest

from heapbase.web.server import PageServer
from heapbase_builder.store.store import Store


class Client(httpx.Client):
    def job(self, name, **request):
        return self.finish(self.post(f"/jobs/{name}", json=request).json())

    def finish(self, reply):
        while reply["state"] == "running":
            reply = self.get(f"/jobs/{reply['id']}").json()
        return reply


@pytest.fixture(scope="module")
def page_store(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("store"))


@pytest.fixture(scope="module")
def url(page_store):
    """The real server, on a free loopback port."""
    server = PageServer(page_store, 0)
    thread = threading.Thread(target=server.run)
    thread.start()
    yield server.url
    server.stop()
    thread.join()


@pytest.fixture(scope="module")
def client(url):
    with Client(base_url=url, trust_env=False, timeout=120) as client:
        yield client
