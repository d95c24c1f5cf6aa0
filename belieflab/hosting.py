"""Secrets and safe defaults for a real server. settings.py calls this before oTree has loaded."""

import os
import secrets
import sys
from pathlib import Path
from typing import Any

from dotenv import load_dotenv

SECRETS = {"OTREE_ADMIN_PASSWORD": 12, "OTREE_SECRET_KEY": 32, "OTREE_REST_KEY": 24}  # bytes


def server_settings(settings_file: str) -> dict[str, Any]:
    """oTree's login, debug and secret settings.

    Every server but `otree devserver` gets the login and no debug output. Secrets come from the
    environment, else from the study's .env file, which is written on first start.
    """
    if "otree.settings" not in sys.modules:
        return {}  # only the session configs are wanted
    env_file = Path(settings_file).with_name(".env")
    if on_dyno():
        _require_postgres_and_secrets()
    else:
        load_dotenv(env_file)
        _generate_missing_secrets(env_file)
    settings = {
        "ADMIN_PASSWORD": os.environ["OTREE_ADMIN_PASSWORD"],
        "SECRET_KEY": os.environ["OTREE_SECRET_KEY"],
    }
    if rehearsing():
        return settings
    return settings | {"AUTH_LEVEL": os.getenv("OTREE_AUTH_LEVEL") or "STUDY", "DEBUG": False}


def on_dyno() -> bool:
    return "DYNO" in os.environ


def rehearsing() -> bool:
    """True under `otree devserver` and `otree test`, whose database is in memory."""
    return bool(os.getenv("OTREE_IN_MEMORY"))


def _require_postgres_and_secrets() -> None:
    if rehearsing() or not os.getenv("DATABASE_URL", "").startswith("postgres"):
        sys.exit(
            "Heroku erases its disk every day, so this study needs Postgres there. Add the Heroku "
            "Postgres add-on, which sets DATABASE_URL, and start the server by the Procfile."
        )
    if missing := [name for name in SECRETS if not os.getenv(name)]:
        sys.exit(f"Set these config vars to long random values: {', '.join(missing)}.")


def _generate_missing_secrets(env_file: Path) -> None:
    new = {name: secrets.token_hex(size) for name, size in SECRETS.items() if not os.getenv(name)}
    if new:
        env_file.touch(mode=0o600)
        with env_file.open("a", encoding="utf-8") as file:
            file.writelines(f"\n{name}={value}" for name, value in new.items())
            file.write("\n")
        os.environ.update(new)
