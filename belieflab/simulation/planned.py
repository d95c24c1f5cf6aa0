"""The session that a config would create, read without oTree."""

from collections.abc import Sequence
from contextlib import chdir
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from belieflab import workspace
from belieflab.errors import InputError
from belieflab.simulation.players import PLAYERS
from belieflab.tasks.study import TASKS, StudyDesign, read_designs


@dataclass(frozen=True)
class Planned:
    config: str
    designs: dict[str, Any]  # as `read_designs` gives them
    participation_fee: Decimal
    skipped_apps: list[str]  # which simulated people cannot answer

    @property
    def tasks(self) -> list[str]:
        return [app for app in self.designs if app in PLAYERS]


def read_planned(name: str, changes: Sequence[str] = ()) -> Planned:
    """A config of this study, or outside one a built-in config, with changes as "urn_count=20"."""
    with chdir(Path.cwd()):
        settings = workspace.enter_study(workspace.find_study() or workspace.TEMPLATE)
        config = workspace.session_config(settings, name)
        apps = config["app_sequence"]
        if PLAYERS.keys().isdisjoint(apps):
            raise InputError(f"{name} has none of the tasks {', '.join(PLAYERS)} to simulate.")
        config |= dict(_change(text, apps) for text in changes)
        designs = read_designs(config, settings)
    skipped = [app for app in apps[1:-1] if app not in PLAYERS]
    return Planned(name, designs, Decimal(str(config["participation_fee"])), skipped)


def _change(text: str, apps: list[str]) -> tuple[str, Any]:
    setting, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"--set {text}: write setting=value with no spaces, as in urn_count=20.")
    if setting == "participation_fee":
        try:
            return setting, float(value)
        except ValueError:
            raise InputError(f"--set {text}: the fee must be a number, such as 7.50.") from None
    prefixes = (*(TASKS[app].design.prefix for app in apps if app in PLAYERS), StudyDesign.prefix)
    if not setting.startswith(prefixes):
        raise InputError(f"--set {text}: this config's settings start with {' or '.join(prefixes)}")
    return setting, value
