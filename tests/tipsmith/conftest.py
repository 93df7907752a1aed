import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def empty_hub(tmp_path_factory):
    """The variables of a machine that has no models, and whose hub has none either."""
    nothing = str(tmp_path_factory.mktemp("nothing"))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=nothing)) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        yield {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": nothing,
            "XDG_CACHE_HOME": nothing,
            "TIPSMITH_BASE_MODELS": "",
        }
        hub.shutdown()
