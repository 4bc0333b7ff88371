"""GitHub's and GitLab's archive routes, with public and private repositories."""

import io
import zipfile

from aiohttp import web

from tests.fakes.server import Call, FakeServer

TOKEN = "read-only-0123456789"
COMMIT = "ab" * 20


class FakeRepositories(FakeServer):
    METHODS = {}

    def __init__(self):
        super().__init__()
        # Files by project and branch. A project of "secret/" is private.
        self.branches = {}
        # Where GitHub sends a client for the archive.
        self.downloads_at = ""

    def tokens_seen(self):
        return [call.method for call in self.calls if call.args["token"]]

    def _routes(self):
        return [
            web.get("/{project:[^/]+/[^/]+}/archive/{branch:.+}.zip", self._github),
            web.get("/api/v3/repos/{project:[^/]+/[^/]+}/zipball{branch:.*}", self._github),
            web.get("/download/{project:[^/]+/[^/]+}/{branch:.+}", self._download),
            web.get("/api/v4/projects/{project}/repository/archive.zip", self._gitlab),
        ]

    def _found(self, request, branch, *, checks=True):
        token, project = request.headers.get("Authorization"), request.match_info["project"]
        self.calls.append(Call(request.path, {"token": token}))
        key = project, branch.strip("/").replace("HEAD", "") or "main"
        is_closed = checks and project.startswith("secret/") and token != f"Bearer {TOKEN}"
        if is_closed or key not in self.branches:
            raise web.HTTPNotFound
        return key

    async def _github(self, request):
        project, branch = self._found(request, request.match_info["branch"])
        raise web.HTTPFound(f"{self.downloads_at or self.url}/download/{project}/{branch}")

    async def _download(self, request):
        return self._archive(self._found(request, request.match_info["branch"], checks=False), "")

    async def _gitlab(self, request):
        key = self._found(request, request.query.get("sha", ""))
        return self._archive(key, request.query.get("path", ""))

    def _archive(self, key, folder):
        with zipfile.ZipFile(saved := io.BytesIO(), "w") as packed:
            packed.comment = COMMIT.encode()
            for path, text in self.branches[key].items():
                if path.startswith(folder):
                    packed.writestr(f"project-{COMMIT[:7]}/{path}", text)
        return web.Response(body=saved.getvalue(), content_type="application/zip")
