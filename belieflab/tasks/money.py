"""Exact amounts. The ledger keeps fractions, written as text; only a final sum is rounded."""

import math
from decimal import Decimal
from fractions import Fraction


def earned(**amounts: Fraction | Decimal | int) -> dict[str, dict[str, str]]:
    """The part of a record that credits these ledger items."""
    return {"earned": {item: str(Fraction(amount)) for item, amount in amounts.items()}}


def total_of(record: dict) -> Fraction:
    return sum(map(Fraction, record.get("earned", {}).values()), Fraction())


def rounded(amount: Fraction, decimals: int) -> Decimal:
    """To the currency's smallest unit, halves going up."""
    return Decimal(math.floor(amount * 10**decimals + Fraction(1, 2))).scaleb(-decimals)


def rounded_up(amount: Decimal, coin: Decimal) -> Decimal:
    """Up to a multiple of the smallest coin in use. A coin of 0 changes nothing."""
    return math.ceil(amount / coin) * coin if coin else amount
