"""Fetching the export from a deployed server."""

import csv
import io
import os
from getpass import getpass
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZipFile

import requests

from belieflab.errors import InputError


def download_export(url: str, key: str | None, folder: Path) -> None:
    address = urlsplit(url if "://" in url else f"https://{url}")
    server = f"{address.scheme}://{address.netloc}"
    key = key or os.getenv("OTREE_REST_KEY") or getpass(f"OTREE_REST_KEY of {server}: ")
    try:
        # A redirect could carry the key to another host.
        response = requests.get(
            f"{server}/api/belieflab/export",
            headers={"otree-rest-key": key.strip()},
            timeout=120,
            allow_redirects=False,
        )
    except requests.RequestException as error:
        raise InputError(f"Cannot reach {server} ({type(error).__name__}).") from None
    if response.status_code == 403:
        raise InputError(f"{server} refused the key. Use that server's own OTREE_REST_KEY.")
    if response.headers.get("content-type") != "application/zip":
        raise InputError(
            f"{server} answered with status {response.status_code} and no export. Give the "
            "address of a belieflab server, with https:// if it has that."
        )
    ZipFile(io.BytesIO(response.content)).extractall(folder)


def statuses_in(folder: Path) -> list[str]:
    with (folder / "participants.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row["status"] for row in csv.DictReader(file)]
