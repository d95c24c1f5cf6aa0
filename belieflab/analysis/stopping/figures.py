"""The price task's figures. Colours and fonts come from the report's template."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from belieflab.analysis.report import COLOURS

NAMES = {
    "participant": "People",
    "objective_observer": "Observer, prices",
    "subjective_observer": "Observer, ratings",
    "optimum": "Knows the list",
    "cutoff": "Cut Off",
    "cost_to_sample": "Cost to Sample",
    "biased_prior": "Biased Prior",
    "objective": "prices",
    "subjective": "ratings",
}
VALUE_MARKERS = {"objective": (COLOURS[0], "circle"), "subjective": (COLOURS[1], "diamond")}
HOVER = "%{text}: %{y:.2f}<extra></extra>"


def agents(means: pd.DataFrame, measure: str, title: str) -> go.Figure:
    """Each person's mean beside those of the benchmarks on the same sequences."""
    figure = go.Figure()
    for agent in NAMES:
        if len(rows := means[means["agent"] == agent]):
            figure.add_trace(_box(rows, measure, NAMES[agent]))
    figure.update_layout(boxmode="group", xaxis_type="category", yaxis_title=title)
    return figure


def by_condition(rows: pd.DataFrame, measure: str, title: str) -> go.Figure:
    layout = {"xaxis_type": "category", "yaxis_title": title, "showlegend": False}
    return go.Figure(_box(rows, measure, title)).update_layout(layout)


def losses(rows: pd.DataFrame, units: dict[str, str]) -> go.Figure:
    """One panel for each payoff scheme, since their units differ."""
    schemes = list(rows.groupby("payoff_scheme", sort=False))
    figure = make_subplots(cols=len(schemes), horizontal_spacing=0.1)
    for column, (scheme, group) in enumerate(schemes, 1):
        figure.add_trace(_box(group, "left_on_table", scheme), 1, column)
        figure.update_yaxes(title=f"{units[scheme].capitalize()}, per sequence", col=column)
    return figure.update_xaxes(type="category").update_layout(showlegend=False)


def best_fits(models: pd.DataFrame) -> go.Figure:
    figure = go.Figure()
    for model, rows in models.groupby("model", sort=False):
        counts = rows["best_fits"].round(1).tolist()
        figure.add_bar(x=_groups(rows).tolist(), y=counts, name=NAMES[model], texttemplate="%{y}")
    return figure.update_layout(yaxis_title="People best fitted (lowest BIC)")


def bics(fits: pd.DataFrame) -> go.Figure:
    models = fits.assign(condition=_groups(fits)).groupby("model", sort=False)
    figure = go.Figure([_box(rows, "bic", NAMES[model]) for model, rows in models])
    return figure.update_layout(boxmode="group", yaxis_title="BIC (lower is better)")


def fitted_sampling(fits: pd.DataFrame) -> go.Figure:
    """One panel for each model: fitted against actual samples, with the line of equality."""
    models = list(fits.groupby("model", sort=False))
    titles = [NAMES[model] for model, _ in models]
    figure = make_subplots(cols=len(models), shared_yaxes=True, subplot_titles=titles)
    top = fits[["samples", "fitted_samples"]].max().max()
    for column, (_, group) in enumerate(models, 1):
        for values, rows in group.groupby("values"):
            colour, symbol = VALUE_MARKERS[values]
            points = go.Scatter(
                x=rows["samples"].tolist(),
                y=rows["fitted_samples"].round(3).tolist(),
                text=rows["participant"].tolist(),
                hovertemplate=HOVER,
                mode="markers",
                marker={"color": colour, "symbol": symbol, "size": 6, "opacity": 0.6},
                name=f"On {NAMES[values]}",
                legendgroup=values,
                showlegend=column == 1,
            )
            figure.add_trace(points, 1, column)
        line = {"color": "grey", "dash": "dot", "width": 1}
        figure.add_shape(x0=1, y0=1, x1=top, y1=top, type="line", line=line, row=1, col=column)
    figure.update_xaxes(title="Actual samples").update_yaxes(title="Fitted samples", col=1)
    return figure


def _groups(rows: pd.DataFrame) -> pd.Series:
    return rows["condition"] + "<br>on " + rows["values"].map(NAMES)


def _box(rows: pd.DataFrame, measure: str, name: str) -> go.Box:
    return go.Box(
        x=rows["condition"].tolist(),
        y=rows[measure].round(4).tolist(),
        text=rows["participant"].tolist(),
        name=name,
        boxpoints="all",
        jitter=0.6,
        pointpos=0,
        marker={"size": 4, "opacity": 0.5},
        fillcolor="rgba(0,0,0,0)",
        hovertemplate=HOVER,
    )
