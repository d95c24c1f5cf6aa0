"""Static text files, compressed once and served without the database lock."""

import gzip
import mimetypes
import os
from functools import lru_cache
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from belieflab.experiment.internals import static_files_app
from belieflab.hosting import rehearsing

# Windows can map .js to text/plain, and browsers refuse to run such a module.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")

COMPRESSED = (".js", ".css", ".svg")
CACHE_CONTROL = "no-cache" if rehearsing() else "max-age=600"


class CompressedFiles(StaticFiles):
    def __init__(self) -> None:
        super().__init__()
        self.all_directories = static_files_app.all_directories

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if response.status_code not in (200, 304):
            return response
        accepted = "gzip" in Headers(scope=scope).get("accept-encoding", "")
        if isinstance(response, FileResponse) and accepted and path.endswith(COMPRESSED):
            etag = response.headers["etag"]
            body = await run_in_threadpool(_compressed, response.path, etag)
            headers = {"etag": etag, "content-encoding": "gzip", "vary": "accept-encoding"}
            response = Response(body, headers=headers, media_type=str(response.media_type))
        response.headers["cache-control"] = CACHE_CONTROL
        return response


@lru_cache(maxsize=128)
def _compressed(file: str | os.PathLike, etag: str) -> bytes:
    return gzip.compress(Path(file).read_bytes(), compresslevel=6)
