"""People's files in the fake Slack."""

from aiohttp import web

from tests.fakes.files import attached, media_type, stream
from tests.fakes.server import ApiError, Call
from tests.fakes.slack_api import SlackWorkspace

SIGN_IN_PAGE = '<!DOCTYPE html><title>Slack</title><form id="signin_form">Sign in to Team</form>'


class SlackFiles(SlackWorkspace):
    def __init__(self):
        super().__init__()
        # Where the file host sends a request before it serves it, by file name.
        self.redirects: dict[str, str] = {}
        # The root of the files' addresses, if it is not this server.
        self.file_host = ""
        self._files = {}

    def _routes(self):
        return [
            *super()._routes(),
            web.get("/files-pri/{file}/{way}", self._download),
            web.get("/signin", self._sign_in),
        ]

    def _file_objects(self, files):
        objects = []
        for name, file in attached(files).items():
            file_id = f"F{next(self._numbers):04}"
            self._files[file_id] = name, file
            stub = {"id": file_id, "mode": "file_access", "file_access": "check_file_info"}
            objects.append(stub if file.stub else self._file_object(file_id))
        return objects

    def _file_object(self, file_id):
        name, file = self._files[file_id]
        external = file.trouble == "external"
        return {
            "id": file_id,
            "name": name,
            "title": name,
            "mimetype": media_type(name),
            "mode": "external" if external else "hosted",
            "is_external": external,
            "url_private": f"{self.file_host or self.url}/files-pri/{file_id}/view",
            "url_private_download": f"{self.file_host or self.url}/files-pri/{file_id}/download",
            **({"size": len(file.content)} if file.sized else {}),
            **({"subtype": "slack_audio"} if file.is_voice else {}),
            **(file.fields or {}),
        }

    def _api_files_info(self, args):
        if args["file"] not in self._files:
            return super()._api_files_info(args)
        if self._files[args["file"]][1].trouble == "gone":
            raise ApiError("file_deleted")
        return {"file": self._file_object(args["file"])}

    async def _download(self, request):
        name, file = self._files[request.match_info["file"]]

        async def perform():
            if file.trouble == "external":
                raise ApiError("", 404, violation="an external file's address is not Slack's")
            if name in self.redirects and request.match_info["way"] != "moved":
                raise web.HTTPFound(self.redirects[name])
            may_read = self._is_authorized(request) and "files:read" in self.scopes
            if file.trouble in ("gone", "no_access") or not may_read:
                raise web.HTTPFound("/signin")
            return await stream(request, file, media_type(name))

        try:
            return await self._serve(request, Call("download", {"name": name}), perform)
        except ApiError as error:
            return web.Response(status=error.status)

    async def _sign_in(self, request):
        return web.Response(text=SIGN_IN_PAGE, content_type="text/html")
