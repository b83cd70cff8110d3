"""GitHub on loopback, scripted from its REST documentation, over a real git repository.

It has one repository, and keeps to the documented paging, ETags, rate limits, and answers to a merge.
"""

import asyncio
import hashlib
import json
import subprocess
import time
from itertools import count

from aiohttp import web

from tests.support.http_server import serve

TOKEN, OWNER, HOURLY_LIMIT = "github-token-for-tests", "owner", 5000
STYLES = {"merge": "allow_merge_commit", "squash": "allow_squash_merge", "rebase": "allow_rebase_merge"}
NOT_ALLOWED = {"merge": "Merge commits", "squash": "Squash merges", "rebase": "Rebase merges"}


class GitHub:
    def __init__(self, folder):
        self.folder = folder / "github.git"
        subprocess.run(["git", "init", "-q", "--bare", "-b", "main", self.folder], check=True)
        self.allowed = set(STYLES)
        self.allowed_by_rules = set(STYLES)
        """A ruleset's, which the repository's settings do not show."""
        self.needs_approval = False
        self.pulls, self.threads, self.merges = {}, {}, []
        self.requests = []
        """The method, path and status of each."""
        self.remaining, self.reset = HOURLY_LIMIT, int(time.time()) + 3600
        self.interruptions = []
        """Responses to give next, whatever is asked."""
        self._ids = count(1000)

    async def __aenter__(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_route("*", "/api/v3/repos/owner/home{path:.*}", self._api)
        app.router.add_route("*", "/owner/home.git/{path:.*}", self._serve_git)
        self._runner, self.url = await serve(app)
        self.settings = {
            "SKILLS_REMOTE": f"{self.url}/owner/home.git",
            "SKILLS_REMOTE_API": f"{self.url}/api/v3",
            "SKILLS_REMOTE_TOKEN": TOKEN,
            "SKILLS_REVIEWERS": OWNER,
        }
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def git(self, *arguments):
        command = ["git", "-c", "user.name=GitHub", "-c", "user.email=github@localhost", *arguments]
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True).stdout.strip()

    def open(self, head, **fields):
        number = len(self.pulls) + 1
        sides = {"head": {"ref": head, "repo": {"id": 1}}, "base": {"ref": "main", "repo": {"id": 1}}}
        self.pulls[number] = {**fields, **sides, "id": next(self._ids), "number": number, "state": "open"}
        self.threads[number] = {"issues/comments": [], "pulls/reviews": [], "pulls/comments": []}
        return self._change(number, html_url=f"{self.url}/owner/home/pull/{number}", merged_at=None)

    def write(self, number, kind, body, **fields):
        written = {"id": next(self._ids), "user": {"login": OWNER}, "body": body, **fields}
        written["submitted_at" if kind == "pulls/reviews" else "created_at"] = self._change(number)["updated_at"]
        self.threads[number][kind].append(written)
        return written

    def review(self, number, body, on_line, state="COMMENTED"):
        review = self.write(number, "pulls/reviews", body, state=state)
        place = {"path": "skill.py", "diff_hunk": "@@ -0,0 +1 @@\n+import bot", "pull_request_review_id": review["id"]}
        return self.write(number, "pulls/comments", on_line, **place)

    def _change(self, number, **fields):
        self.pulls[number] |= {**fields, "updated_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
        return self.pulls[number]

    async def _api(self, request):
        assert request.headers["Authorization"] in (f"token {TOKEN}", f"Bearer {TOKEN}")
        if time.time() >= self.reset:
            self.remaining, self.reset = HOURLY_LIMIT, int(time.time()) + 3600
        if self.interruptions:
            response = self.interruptions.pop(0)
        elif not self.remaining:
            response = refusal(403, "API rate limit exceeded for user ID 1.")
        else:
            response = self._answer(request, await request.json() if request.can_read_body else None)
            if request.method == "GET" and response.status == 200:
                response.headers["ETag"] = etag = f'W/"{hashlib.sha256(response.body).hexdigest()}"'
                if request.headers.get("If-None-Match") == etag:
                    response = web.Response(status=304, headers={"ETag": etag})
            self.remaining -= response.status != 304
        limits = {"limit": HOURLY_LIMIT, "remaining": self.remaining, "reset": self.reset}
        response.headers.update({f"x-ratelimit-{key}": str(value) for key, value in limits.items()})
        self.requests.append((request.method, request.match_info["path"], response.status))
        return response

    def _answer(self, request, body):
        match request.method, request.match_info["path"].split("/")[1:]:
            case "GET", []:
                return web.json_response({setting: style in self.allowed for style, setting in STYLES.items()})
            case "GET", ["pulls"]:
                return _page(request, [each for each in reversed(self.pulls.values()) if each["state"] == "open"])
            case "POST", ["pulls"]:
                return web.json_response(self.open(**body), status=201)
            case "GET", ["pulls", number]:
                return web.json_response(self.pulls[int(number)])
            case "PATCH", ["pulls", number]:
                return web.json_response(self._change(int(number), **body))
            case "PUT", ["pulls", number, "merge"]:
                return self._merge(self.pulls[int(number)], body)
            case "GET", [kind, number, part]:
                return _page(request, self.threads[int(number)][f"{kind}/{part}"])
            case "POST", ["issues", number, "comments"]:
                return web.json_response(self.write(int(number), "issues/comments", body["body"]), status=201)
        return refusal(404, "Not Found")

    def _merge(self, pull, body):
        style, head = body.get("merge_method", "merge"), self.git("rev-parse", pull["head"]["ref"])
        if body.get("sha", head) != head:
            return refusal(409, "Head branch was modified. Review and try the merge again.")
        if style not in self.allowed & self.allowed_by_rules:
            return refusal(405, f"{NOT_ALLOWED[style]} are not allowed on this repository.")
        if self.needs_approval:
            return refusal(405, "At least 1 approving review is required by reviewers with write access.")
        parents = ["-p", "main", *(["-p", head] if style == "merge" else [])]
        tree = self.git("merge-tree", "--write-tree", "main", head)
        self.git("update-ref", "refs/heads/main", merged := self.git("commit-tree", tree, *parents, "-m", "Merge"))
        self.merges.append(style)
        self._change(pull["number"], state="closed", merged_at=pull["updated_at"])
        return web.json_response({"sha": merged, "merged": True, "message": "Pull Request successfully merged"})

    async def _serve_git(self, request):
        """Git's smart HTTP."""
        service = request.query.get("service") or request.match_info["path"]
        is_listing = request.method == "GET"
        command = [service.removeprefix("git-"), "--stateless-rpc", *["--advertise-refs"] * is_listing, self.folder]
        process = await asyncio.create_subprocess_exec("git", *command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        out, _ = await process.communicate(await request.read())
        heading = f"{len(service) + 15:04x}# service={service}\n0000".encode() * is_listing
        kind = "advertisement" if is_listing else "result"
        return web.Response(body=heading + out, content_type=f"application/x-{service}-{kind}")


def refusal(status, message, **headers):
    return web.Response(status=status, text=json.dumps({"message": message}), headers=headers)


def _page(request, items):
    size, page = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
    link = {"Link": f'<{request.url.update_query(page=page + 1)}>; rel="next"'} if len(items) > size * page else {}
    return web.json_response(items[size * (page - 1) : size * page], headers=link)
