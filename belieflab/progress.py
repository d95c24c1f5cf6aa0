"""What a terminal shows while a command works. It is wiped afterwards, and a log gets none."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], doing: str) -> "tqdm[T]":
    """A bar that fills as `items` are gone through. In a `with`, an error wipes it too."""
    return tqdm(items, doing, leave=False, disable=None)


def counter(doing: str, unit: str) -> tqdm:
    """A running count, where the total is not known. `update` adds to it."""
    return tqdm(desc=doing, unit=f" {unit}", leave=False, disable=None)


def stage(doing: str) -> AbstractContextManager:
    """A line for work whose steps cannot be counted. Any bars within it are shown below it."""
    return tqdm(desc=doing, bar_format="{desc}...", leave=False, disable=None)
