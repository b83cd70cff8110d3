"""A real Gitea on loopback, with one repository for each test."""

import base64
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

from crofter.learning.review.forge import OWN_MARK
from tests.support.scene import PATIENCE, need_program

OWNER, STRANGER, PASSWORD = "owner", "stranger", "a-password-for-tests"
SCOPES = ["write:repository", "write:issue"]
NOBODY = 65534
SETTINGS = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[oauth2]
ENABLED = false
[queue]
TYPE = channel
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
"""


class Gitea:
    """Its pages hold two items, so that every list is read page by page."""

    def __init__(self, output=None):
        program = os.path.realpath(need_program("gitea"))
        # Not under pytest's folder, which only its owner may enter: Gitea refuses to run as root.
        self._folder = Path(tempfile.mkdtemp(prefix="gitea-", dir="/tmp"))
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.url = f"http://127.0.0.1:{(port := free.getsockname()[1])}"
        (self._folder / "app.ini").write_text(SETTINGS.format(port=port))
        self._command = [program, "--work-path", self._folder, "--config", self._folder / "app.ini"]
        self._as = {"cwd": self._folder, "env": {"PATH": os.environ["PATH"], "HOME": str(self._folder), "USER": "git"}}
        self._as["stdout"] = output
        if os.geteuid() == 0:
            self._as |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            for path in (self._folder, self._folder / "app.ini"):
                os.chown(path, NOBODY, NOBODY)
        self._process = None

    def __enter__(self):
        try:
            self.start()
            account = ["--username", OWNER, "--password", PASSWORD, "--email", f"{OWNER}@example.org", "--admin"]
            subprocess.run([*self._command, "admin", "user", "create", *account], check=True, **self._as)
            stranger = {"username": STRANGER, "password": PASSWORD, "email": f"{STRANGER}@example.org"}
            self.call("POST", "admin/users", {**stranger, "must_change_password": False})
            self.token = self.call("POST", f"users/{OWNER}/tokens", {"name": "bot", "scopes": SCOPES})["sha1"]
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder, ignore_errors=True)

    def start(self):
        self._process = subprocess.Popen([*self._command, "web"], **self._as)
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return self.call("GET", "version", who=None)
            except OSError:
                assert self._process.poll() is None and time.monotonic() < deadline, "Gitea did not start"
                time.sleep(0.1)

    def stop(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def call(self, method, path, body=None, who=OWNER, raw=False):
        login = base64.b64encode(f"{who}:{PASSWORD}".encode()).decode()
        headers = {"Content-Type": "application/json", **({"Authorization": f"Basic {login}"} if who else {})}
        data = json.dumps(body).encode() if body is not None else None
        request = urllib.request.Request(f"{self.url}/api/v1/{path}", data, headers, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return response.read().decode() if raw else json.loads(response.read() or "null")

    def download(self, url, who=OWNER):
        """As a browser gets it, with the cookie of a sign-in."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
        if who:
            opener.open(f"{self.url}/user/login", f"user_name={who}&password={PASSWORD}".encode()).close()
        with opener.open(url) as response:
            return response.read()

    def repository(self, name, **options):
        self.call("POST", "user/repos", {"name": name, **options})
        return Repository(self, name)


class Repository:
    """As a person uses it."""

    def __init__(self, gitea, name):
        self._gitea = gitea
        self._path = f"repos/{OWNER}/{name}"
        self.settings = {
            "SKILLS_REMOTE": f"{gitea.url}/{OWNER}/{name}.git",
            "SKILLS_REMOTE_TOKEN": gitea.token,
            "SKILLS_REVIEWERS": OWNER,
        }

    def call(self, method, path, body=None, who=OWNER):
        return self._gitea.call(method, f"{self._path}/{path}".rstrip("/"), body, who)

    def pull(self, number):
        try:
            return self.call("GET", f"pulls/{number}")
        except urllib.error.HTTPError as error:
            assert error.code == 404
            return None

    def comment(self, number, text, who=OWNER):
        return self.call("POST", f"issues/{number}/comments", {"body": text}, who)["id"]

    def replies(self, number):
        return [text for text in self.comments(number) if text.startswith(OWN_MARK)]

    def comments(self, number):
        return [comment["body"] for comment in self.call("GET", f"issues/{number}/comments")]

    def read(self, path, branch):
        return base64.b64decode(self.call("GET", f"contents/{path}?ref={branch}")["content"]).decode()

    def edit(self, path, branch, text):
        old = self.call("GET", f"contents/{path}?ref={branch}")["sha"]
        content = base64.b64encode(text.encode()).decode()
        self.call("PUT", f"contents/{path}", {"branch": branch, "sha": old, "content": content})

    def merges(self, number, how="merge"):
        """False while Gitea is still checking the branch."""
        try:
            self.call("POST", f"pulls/{number}/merge", {"Do": how})
        except urllib.error.HTTPError as error:
            assert error.code == 405, error.read()
            return False
        return True
