"""The stopping models in plain NumPy, one decision at a time, sharing no code with belieflab.

It is the tests' oracle and, with Nelder-Mead from one start, the benchmark's baseline.
"""

from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np
from scipy.optimize import minimize


@dataclass(frozen=True)
class Person:
    pool: np.ndarray
    sequences: list[np.ndarray]
    stops: list[int]
    rewards: tuple[float, ...] | None
    published: bool


def objective(prices, price_list, published):
    top, bottom = max(price_list), min(price_list)
    if published:
        return 99 * (top - np.asarray(prices)) / (top - 1)
    return 1 + 99 * (top - np.asarray(prices)) / (top - bottom)


def action_values(seen, length, mu0, var0, rewards, published, cost=0.0):
    """Take and go on. `rewards` is None where the value itself pays."""
    t = len(seen)
    grid = mu0 + np.sqrt(var0) * (-8 + 0.16 * np.arange(1, 101))

    def pred(mu, var, kappa, nu):
        density = (1 + (grid - mu) ** 2 / (nu * var * (1 + kappa) / kappa)) ** (-(nu + 1) / 2)
        return density / density.sum(axis=-1, keepdims=True)

    m = seen.mean()
    kappa, nu = 2 + t, 1 + t
    mu = (2 * mu0 + t * m) / kappa
    var = (var0 + ((seen - m) ** 2).sum() + 2 * t / kappa * (m - mu0) ** 2) / nu
    p = pred(mu, var, kappa, nu)
    cdf = np.cumsum(p)

    def draws(j):
        return length - j + max(j - t - 1, 0)

    def stop(d, x, f):
        if rewards is None:
            return np.clip(x, 1, 100) / 100
        h = (seen[:, None] > x).sum(axis=0)
        by_rank = np.concatenate([rewards, np.zeros(2 * length)])
        return sum(comb(d, i) * (1 - f) ** i * f ** (d - i) * by_rank[h + i] for i in range(d + 1))

    on_grid = cache(lambda d: stop(d, grid, cdf))
    utility = on_grid(draws(length))
    x = grid[:, None]
    for j in range(length - 1, t, -1):
        next_mu = (kappa * mu + x) / (kappa + 1)
        next_var = ((j - 1) * var + kappa / (kappa + 1) * (x - mu) ** 2) / j
        onward = cost + pred(next_mu, next_var, kappa + 1, j) @ utility
        utility = np.maximum(on_grid(draws(j)), onward)

    if rewards is None:
        take = seen[-1] / 100
    elif published:
        take = on_grid(draws(t))[min(np.argmin(abs(grid - seen[-1])) + 1, 99)]
    else:
        take = stop(draws(t), seen[-1:], np.interp(seen[-1:], grid, cdf))[0]
    return take, cost + p @ utility


def fitted_rewards(person, values):
    if not person.published:
        return None if person.rewards is None else np.array(person.rewards) / max(person.rewards)
    r = np.sort(values)[::-1] if person.rewards is None else np.array(person.rewards)
    return r / 100 if r.max() == r.min() else (r - r.min()) / (r.max() - r.min())


def observer_stops(person):
    def log(values):
        return np.array([np.log(v) if v else 0.0 for v in values])

    pool = log(person.pool) if person.published else person.pool
    var0 = pool.var(ddof=1) if person.published else max(pool.var(ddof=1), 1)
    stops = []
    for values in person.sequences:
        if person.published:
            values = log(values)
            rewards = np.sort(values)[::-1] if person.rewards is None else person.rewards
        else:
            rewards = fitted_rewards(person, values)
        for t in range(1, len(values) + 1):
            if t == len(values):
                break
            take, go_on = action_values(
                values[:t], len(values), pool.mean(), var0, rewards, person.published
            )
            if take > go_on:
                break
        stops.append(t)
    return stops


def nll(person, model, parameter, beta):
    mu0 = person.pool.mean() + (parameter if model == "biased_prior" else 0)
    var0 = max(person.pool.var(ddof=1), 1)
    cost = parameter if model == "cost_to_sample" else 0
    total = 0.0
    for values, stop in zip(person.sequences, person.stops, strict=True):
        length, rewards = len(values), fitted_rewards(person, values)
        for t in range(1, stop + 1):
            if t == length and not (model == "cutoff" and person.published):
                continue
            if model == "cutoff":
                beats = values[t - 1] > max(values[: round(parameter)])
                best_yet = person.published or values[t - 1] == max(values[:t])
                take = float(t == length or (beats and best_yet))
                go_on = 1 - take
            else:
                take, go_on = action_values(
                    values[:t], length, mu0, var0, rewards, person.published, cost
                )
            total += np.logaddexp(0, beta * (go_on - take if t == stop else take - go_on))
    return total


def nelder_mead(person, model):
    """The paper's search: one start, at the unbiased parameter and a beta of 1."""
    length = len(person.sequences[0])
    start, bounds = {
        "cutoff": (round(0.37 * length), (2, length - 1)),
        "cost_to_sample": (0, (-1, 1)),
        "biased_prior": (0, (-100, 100)),
    }[model]
    return minimize(
        lambda x: nll(person, model, *x),
        [start, 1],
        method="Nelder-Mead",
        bounds=[bounds, (0, 100)],
    )
