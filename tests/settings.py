"""The product's settings on a throwaway data folder. DATABASE_URL and BROKER_URL still choose the servers."""

import atexit
import os
import shutil
import tempfile

os.environ["TIPSMITH_DATA"] = tempfile.mkdtemp(prefix="tipsmith-tests-")
atexit.register(shutil.rmtree, os.environ["TIPSMITH_DATA"], ignore_errors=True)
# Playwright's synchronous API runs an event loop, which makes Django take the tests for asynchronous code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from tipsmith.settings import *  # noqa: F403
from tipsmith.settings import DATA, DATABASES

ON_SQLITE = DATABASES["default"]["ENGINE"].endswith("sqlite3")
# A file rather than memory, so that threads and other processes can open it.
DATABASES["default"]["TEST"] = {"NAME": str(DATA / "tipsmith.sqlite3") if ON_SQLITE else f"test_tipsmith_{os.getpid()}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
