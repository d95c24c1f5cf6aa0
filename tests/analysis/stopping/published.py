"""Our results beside the authors', for the agreement test and the benchmark."""

from pathlib import Path

import numpy as np
import pandas as pd

from belieflab.analysis.reading import read_tables
from belieflab.analysis.stopping.estimates import tasks
from belieflab.analysis.stopping.people import read_people
from belieflab.theory.stopping import advantages
from belieflab.theory.stopping_fit import Case, counted
from tests.analysis.stopping import oracle

FIT = ["participant", "values", "model"]
STOP = ["participant", "values", "sequence"]


def studies(folder: Path) -> list[Path]:
    found = [folder, *sorted(folder.glob("*"))]
    return [each for each in found if (each / "input").is_dir() and (each / "published").is_dir()]


def theirs(study, name, participants=None):
    table = pd.read_csv(study / "published" / f"stopping_{name}.csv")
    return table if participants is None else table[table["participant"].isin(participants)]


def same_stops(study, observer, participants=None):
    """Whether each of their stops is ours. One that we lack is not."""
    expected = theirs(study, "observer", participants).set_index(STOP)["stopped_at"]
    return observer.set_index(STOP)["stopped_at"].reindex(expected.index) == expected


def excess_nll(study, fits, participants=None):
    """Our nll less theirs, for each of their fits; infinite for one that we lack."""
    expected = theirs(study, "fits", participants).set_index(FIT)["nll"]
    return fits.set_index(FIT)["nll"].reindex(expected.index, fill_value=np.inf) - expected


def nll(case, model, parameter, beta):
    """Ours, at parameters that we did not choose."""
    stretch, signs = counted(case, model)
    [gaps] = advantages([stretch], model, [[parameter]])
    return np.logaddexp(0, -beta * signs * gaps.ravel()).sum()


def likelihood_errors(study, participants=None):
    people = {person.participant: person for person in read_people(read_tables(study / "input"))}
    errors = []
    for fit in theirs(study, "fits", participants).itertuples():
        person = people[fit.participant]
        task = tasks(person, "published")[fit.values]
        ours = nll(Case(task, person.choices), fit.model, fit.parameter, fit.beta)
        errors.append(abs(ours - fit.nll))
    return np.array(errors)


def oracle_views(person):
    """The person as the oracle takes them: on prices and, if they gave any, on ratings."""
    stops = [len(search.choices) for search in person.searches]
    pool, *sequences = (
        oracle.objective(prices, person.price_list, published=True)
        for prices in (person.price_list, *(search.prices for search in person.searches))
    )
    yield oracle.Person(pool, sequences, stops, person.rewards, published=True)
    if person.ratings:
        means = {price: np.mean(given) for price, given in person.ratings.items()}
        sequences = [np.array([means[p] for p in s.prices.round(6)]) for s in person.searches]
        pool = np.array(list(means.values()))
        yield oracle.Person(pool, sequences, stops, person.rewards, published=True)
