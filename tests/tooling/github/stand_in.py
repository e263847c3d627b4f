"""A stand-in for GitHub on the loopback: a git remote, the REST API, Pages and a runner."""

import json
import os
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from mimetypes import guess_file_type
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import yaml

from tests.support import QUIET, git

NAME = "team/cards"
BRANCH = "fable-gallery-pages"
WRITER = {"contents": "write", "pages": "write", "pull-requests": "write"}


class GitHub(ThreadingHTTPServer):
    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.home, self.url = home, f"http://127.0.0.1:{self.server_port}"
        self.remote = home / f"{NAME}.git"
        self.remote.mkdir(parents=True)
        git(self.remote, "init", "--quiet", "--bare", "--initial-branch", "main")
        self.pulls, self.comments, self.tokens, self.ids = {}, [], {}, count(1)
        self.pages_branch, self.built, self.before_push = BRANCH, None, None

    def tip(self, branch):
        return git(
            self.remote, "for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}"
        ).strip()

    def files(self):
        return set(git(self.remote, "ls-tree", "-r", "--name-only", BRANCH).splitlines())

    def push_event(self, branch="main"):
        return {
            "ref": f"refs/heads/{branch}",
            "after": self.tip(branch),
            "repository": {"default_branch": "main"},
        }

    def pull_event(self, number, branch, repository=NAME):
        head = {"sha": self.tip(branch), "repo": {"full_name": repository}}
        pull = {"number": number, "state": "open", "head": head, "base": {"sha": self.tip("main")}}
        self.pulls[number] = pull
        return {"pull_request": dict(pull), "repository": {"default_branch": "main"}}

    def comment(self, number, body, author):
        self.comments.append(
            {"id": next(self.ids), "on": number, "body": body, "user": {"type": author}}
        )

    def token(self, permissions):
        token = f"token-{next(self.ids)}"
        self.tokens[token] = permissions
        return token

    def variables(self, event):
        """What every step of a run for this event has in its environment."""
        run, pull = next(self.ids), event.get("pull_request")
        (file := self.home / f"event-{run}.json").write_text(json.dumps(event))
        return {
            "GITHUB_API_URL": f"{self.url}/api",
            "GITHUB_SERVER_URL": self.url,
            "GITHUB_REPOSITORY": NAME,
            "GITHUB_RUN_ID": str(run),
            "GITHUB_EVENT_PATH": str(file),
            "GITHUB_EVENT_NAME": "pull_request" if pull else "push",
            "GITHUB_REF": f"refs/pull/{pull['number']}/merge" if pull else event["ref"],
            "GITHUB_SHA": pull["head"]["sha"] if pull else event["after"],
        }

    def answer(self, method, path, query, body):
        """The permission that a request to the API needs, and a function that answers it."""

        def paged(items):
            size, page = int(query.get("per_page", [30])[0]), int(query.get("page", [1])[0])
            return lambda: items[(page - 1) * size : page * size]

        def build():
            self.built = self.tip(self.pages_branch)
            return {"status": "queued"}

        match method, *path.split("/"):
            case "GET", "pulls":
                return "pull-requests", paged(
                    [p for p in self.pulls.values() if p["state"] == "open"]
                )
            case "GET", "pulls", number:
                return "pull-requests", lambda: self.pulls.get(int(number))
            case "GET", "git", "ref", "heads", branch:
                return "contents", lambda: {"object": {"sha": self.tip(branch)}}
            case "GET", "issues", number, "comments":
                return "pull-requests", paged([c for c in self.comments if c["on"] == int(number)])
            case "POST", "issues", number, "comments" if len(body["body"]) <= 65536:
                return "pull-requests", lambda: self.comment(int(number), body["body"], "Bot") or {}
            case "PATCH", "issues", "comments", id if len(body["body"]) <= 65536:
                (comment,) = (c for c in self.comments if c["id"] == int(id))
                return "pull-requests", lambda: comment.update(body) or comment
            case "GET", "pages" if self.pages_branch:
                source = {"branch": self.pages_branch, "path": "/"}
                return "pages", lambda: {
                    "html_url": f"{self.url}/pages/",
                    "build_type": "legacy",
                    "source": source,
                }
            case "POST", "pages", "builds" if self.pages_branch:
                return "pages", build
            case "GET", "pages", "builds", "latest" if self.built:
                return "pages", lambda: {"status": "built", "commit": self.built}
        return None, lambda: None


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def serve(self):
        address = urlsplit(self.path)
        if address.path.startswith("/pages/"):
            return self.page(address.path.removeprefix("/pages/"))
        kind, _, token = self.headers.get("Authorization", "").partition(" ")
        token = b64decode(token).decode().partition(":")[2] if kind == "Basic" else token
        may, body = self.server.tokens.get(token, {}), self.body()
        if address.path.startswith(f"/{NAME}.git/"):
            is_allowed = may.get("contents") == "write" or (may and "receive-pack" not in self.path)
            return self.git(address, body) if is_allowed else self.send(403)
        path = address.path.removeprefix(f"/api/repos/{NAME}/")
        scope, answer = self.server.answer(
            self.command, path, parse_qs(address.query), json.loads(body or "{}")
        )
        if scope and may.get(scope) not in ("write", self.command == "GET" and "read"):
            return self.send(403)
        found = answer()
        return self.send(404 if found is None else 200, json.dumps(found).encode())

    do_GET = do_POST = do_PATCH = serve  # noqa: N815

    def body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def page(self, path):
        """Pages serves the commit that it last built, and not the branch."""
        path += "index.html" if not path or path.endswith("/") else ""
        found = subprocess.run(
            ["git", "show", f"{self.server.built}:{path}"],
            cwd=self.server.remote,
            capture_output=True,
        )
        kind = guess_file_type(path)[0]
        self.send(404 if found.returncode else 200, found.stdout, [("Content-Type", kind)])

    def git(self, address, body):
        if "receive-pack" in self.path and (interruption := self.server.before_push):
            self.server.before_push = None
            interruption()
        env = os.environ | {
            "GIT_PROJECT_ROOT": str(self.server.home),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "workflow",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": address.path,
            "QUERY_STRING": address.query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        done = subprocess.run(["git", "http-backend"], input=body, env=env, capture_output=True)
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        self.send(200, content, [line.split(": ", 1) for line in head.decode().splitlines()])

    def send(self, status, content=b"", headers=()):
        self.send_response(status)
        for header in (*headers, ("Content-Length", len(content))):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)


@contextmanager
def running_github(home):
    with GitHub(home) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Run:
    """Runs the jobs of the workflow in an event's commit. Only installing is left out."""

    def __init__(self, github, event):
        self._github, self._event, self._variables = github, event, github.variables(event)
        self._home = github.home / f"run-{self._variables['GITHUB_RUN_ID']}"
        self.artifacts, self.job_page = self._home / "artifacts", self._home / "summary.md"
        self.results, self.permissions, self.installed, self.log = {}, {}, [], ""
        file = f"{self._variables['GITHUB_SHA']}:.github/workflows/fable-gallery.yml"
        workflow = yaml.safe_load(git(github.remote, "show", file))
        for name, job in workflow["jobs"].items():
            self._job(name, job, job.get("permissions", workflow["permissions"]))

    def _job(self, name, job, permissions):
        workspace, temp = self._home / name / "workspace", self._home / name / "temp"
        github = {
            "event": self._event,
            "event_name": self._variables["GITHUB_EVENT_NAME"],
            "repository": NAME,
        }
        context = {
            "github": github | {"token": self._github.token(permissions)},
            "runner": {"temp": temp},
            "steps": {},
        }
        if not _holds(job.get("if"), context, workspace, set(self.results.values()) <= {"success"}):
            self.results[name] = "skipped"
            return
        for folder in (workspace, temp):
            folder.mkdir(parents=True)
        self.results[name], self.permissions[name] = "success", permissions
        for step in job["steps"]:
            outcome = "skipped"
            if _holds(step.get("if"), context, workspace, self.results[name] == "success"):
                step = job.get("defaults", {}).get("run", {}) | _filled(step, context)
                act = self._shell if "run" in step else self._action
                outcome = "success" if act(step, workspace, temp) else "failure"
            context["steps"][step.get("id")] = {"outcome": outcome}
            if outcome == "failure" and not step.get("continue-on-error"):
                self.results[name] = "failure"

    def _shell(self, step, workspace, temp):
        if step["run"].startswith(("pip install", "playwright install")):
            self.installed.append(step["run"])
            return True
        env = os.environ | QUIET | self._variables | step.get("env", {})
        env |= {"RUNNER_TEMP": str(temp), "GITHUB_STEP_SUMMARY": str(self.job_page)}
        env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
        folder = workspace / step.get("working-directory", ".")
        done = subprocess.run(
            ["bash", "-ec", step["run"]], cwd=folder, env=env, capture_output=True, text=True
        )
        assert "Traceback" not in done.stderr, done.stderr
        self.log += done.stdout + done.stderr
        return not done.returncode

    def _action(self, step, workspace, temp):
        action, given = step["uses"].partition("@")[0], step["with"]
        if action == "actions/checkout":
            git(workspace, "clone", "--quiet", "--no-checkout", self._github.remote, ".")
            git(workspace, "checkout", "--quiet", given.get("ref") or self._variables["GITHUB_SHA"])
        elif action == "actions/upload-artifact":
            shutil.copytree(
                given["path"], self.artifacts / given["name"], ignore=shutil.ignore_patterns(".*")
            )
        elif action == "actions/download-artifact":
            stored = self.artifacts / given["name"]
            return stored.exists() and shutil.copytree(stored, given["path"])
        else:
            assert action == "actions/setup-python"
        return True


def _value(expression, context, workspace=None):
    """An expression of a workflow, of which these use only what Python can read once respelt."""

    def look_up(path):
        found = context
        for key in path.split("."):
            found = found.get(key, "") if found else ""
        return found

    python = re.sub(
        r"\b(github|steps|runner)\.[\w.-]+", lambda path: f"look_up({path[0]!r})", expression
    )
    python = re.sub(r"!(?!=)", " not ", python).replace("&&", " and ").replace("||", " or ")
    names = {"look_up": look_up, "cancelled": lambda: False}
    return eval(
        python.strip(), names | {"hashFiles": lambda name: "hash" * (workspace / name).exists()}
    )


def _holds(condition, context, workspace, is_succeeding):
    expression = (condition or "True").removeprefix("${{").removesuffix("}}")
    return (is_succeeding or "cancelled()" in expression) and _value(expression, context, workspace)


def _filled(value, context):
    if isinstance(value, dict):
        return {key: each if key == "if" else _filled(each, context) for key, each in value.items()}
    if isinstance(value, str):
        return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(_value(found[1], context)), value)
    return value
