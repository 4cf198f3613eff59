"""The HTML report's plots, each as the `data:` URL of an SVG image."""

import base64
import io
import math
import threading
import warnings
from collections.abc import Sequence
from statistics import fmean

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from catanbot.stats.summary import Rate, Standing, Summary
from catanbot.tournaments.reports.tables import Meeting
from catanbot_compiler.diagnostics.excerpt import printable

_INK, _FAINT, _RULE = "#1f5f99", "#6b7280", "#e5e7eb"
_WIDTH, _ROW_HEIGHT, _CROWDED_ROW_HEIGHT = 10.0, 0.32, 0.17  # inches
_CROWD, _LONGEST_LABEL = 25, 28

# Saving changes Matplotlib's global settings, so that text uses the browser's fonts and the output is repeatable.
_SAVING = threading.Lock()


def standings(summary: Summary) -> str:
    ranked = summary.ranked()
    crowded = len(ranked) > _CROWD
    height = 0.9 + len(ranked) * (_CROWDED_ROW_HEIGHT if crowded else _ROW_HEIGHT)
    figure = Figure(figsize=(_WIDTH, height), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True, gridspec_kw={"wspace": 0.07})
    _draw_rates(left, [standing.win_rate for standing in ranked], [standing.par for standing in ranked])
    _draw_ratings(right, ranked)
    labels = [shortened(standing.label) for standing in ranked]
    left.set_yticks(range(len(ranked)), labels, parse_math=False, usetex=False, fontsize=8 if crowded else 10)
    for axes, title in ((left, "Win rate (grey line: among equals)"), (right, "Rating")):
        _style_axes(axes, len(ranked))
        axes.set_title(title, loc="left", fontsize=11)
        axes.tick_params(labeltop=crowded)
    return _data_url(figure)


def seats(summary: Summary) -> str:
    figure = Figure(figsize=(_WIDTH / 2, 0.5 + _ROW_HEIGHT * summary.seats), layout="constrained")
    axes = figure.subplots()
    par = fmean(rate.value for rate in summary.seat_win_rates)
    _draw_rates(axes, summary.seat_win_rates, [par] * summary.seats)
    axes.set_yticks(range(summary.seats), [f"seat {seat}" for seat in range(summary.seats)])
    _style_axes(axes, summary.seats)
    return _data_url(figure)


def head_to_head(meetings: Sequence[Sequence[Meeting | None]]) -> str:
    figure = Figure(figsize=(0.8 * _WIDTH, 0.68 * _WIDTH), layout="constrained")
    axes = figure.subplots()
    shares = [[meeting.win_rate.value if meeting else math.nan for meeting in row] for row in meetings]
    colours, edge = matplotlib.colormaps["RdBu"].with_extremes(bad="#9ca3af"), len(meetings) + 0.5
    image = axes.imshow(shares, cmap=colours, vmin=0, vmax=1, interpolation="none", extent=(0.5, edge, edge, 0.5))
    axes.set(xlabel="rival's rank", ylabel="player's rank")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    figure.colorbar(image, format=PercentFormatter(1), label="player's share of the wins", shrink=0.7)
    return _data_url(figure)


def _draw_rates(axes: Axes, rates: Sequence[Rate | None], pars: Sequence[float | None]) -> None:
    known = {row: rate for row, rate in enumerate(rates) if rate}
    rows = list(known)
    tops, bottoms = [row - 0.5 for row in rows], [row + 0.5 for row in rows]
    axes.vlines([pars[row] or 0 for row in rows], tops, bottoms, color=_FAINT, linewidth=1)
    axes.hlines(rows, [rate.low for rate in known.values()], [rate.high for rate in known.values()], color=_INK)
    axes.plot([rate.value for rate in known.values()], rows, "o", color=_INK, markersize=5)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):g}%")


def _draw_ratings(axes: Axes, ranked: Sequence[Standing]) -> None:
    """An interval with no end runs to the edge, and finishes in an arrowhead."""
    known = {row: standing.rating for row, standing in enumerate(ranked) if standing.rating}
    marks = [0, *(mark for r in known.values() for mark in (r.low, r.value, r.high) if mark is not None)]
    margin = max(0.08 * (max(marks) - min(marks)), 1)
    least, most, rows = min(marks) - margin, max(marks) + margin, list(known)
    lows = [least if rating.low is None else rating.low for rating in known.values()]
    highs = [most if rating.high is None else rating.high for rating in known.values()]
    axes.axvline(0, color=_FAINT, linewidth=1)
    axes.hlines(rows, lows, highs, color=_INK)
    axes.plot([rating.value for rating in known.values()], rows, "o", color=_INK, markersize=5)
    for edge, ends, arrowhead in ((least, lows, "<"), (most, highs, ">")):
        open_rows = [row for row, end in zip(rows, ends, strict=True) if end == edge]
        axes.plot([edge] * len(open_rows), open_rows, arrowhead, color=_INK, markersize=5)


def _style_axes(axes: Axes, rows: int) -> None:
    axes.set_ylim(rows - 0.5, -0.5)
    axes.grid(color=_RULE, linewidth=0.6)
    axes.set_axisbelow(True)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def shortened(label: str) -> str:
    """Cuts out the middle, since paths differ at their end and names at their start."""
    text, half = printable(label), _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}"


def _data_url(figure: Figure) -> str:
    return svg_url(figure_bytes(figure, "svg"))


def figure_bytes(figure: Figure, image_format: str) -> bytes:
    image, metadata = io.BytesIO(), dict.fromkeys(("Creator", "Date", "Format", "Type"))
    with (
        _SAVING,
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "catanbot"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(image, format=image_format, metadata=metadata)
    return image.getvalue()


def svg_url(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
