"""Ranks of prices, and what they pay."""

from collections.abc import Sequence
from typing import TypeVar

Reward = TypeVar("Reward")


def rank(price: float, prices: Sequence[float]) -> int:
    """1 for the lowest price. Equal prices share the better rank."""
    return 1 + sum(other < price for other in prices)


def reward(rank: int, rewards: Sequence[Reward]) -> Reward | int:
    """The reward for a rank, where `rewards` starts at rank 1. Later ranks get 0."""
    return rewards[rank - 1] if rank <= len(rewards) else 0
