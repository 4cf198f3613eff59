"""The graph of a game's winning chances, with its mistakes marked."""

from textwrap import shorten

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, PercentFormatter

from catanbot.reviews.advice import ending, seat_name
from catanbot.reviews.game import Review
from catanbot.tournaments.reports.plots import figure_bytes, shortened
from catanbot_compiler.diagnostics.excerpt import printable
from catanbot_runtime.render.art import INK, SEAT_STYLES


def plot(review: Review, image_format: str) -> bytes:
    moments = review.moments
    figure = Figure(figsize=(10, 4.6), dpi=130, layout="constrained")
    axes = figure.subplots()
    # A moment is a turn, or a placement of the opening. So the opening lies to the left of turn 1.
    places = np.arange(len(moments)) + (moments[0].turn or 1 - sum(not moment.turn for moment in moments))
    plies, curves = [moment.ply for moment in moments], list(zip(*(moment.chances for moment in moments), strict=True))
    for seat, curve in enumerate(curves):
        colour = SEAT_STYLES[seat].colour
        outline = [withStroke(linewidth=3, foreground=INK)]  # one seat is white
        axes.plot(
            places, curve, color=colour, linewidth=2, path_effects=outline, label=shortened(seat_name(review, seat))
        )
    labelled: list[tuple[float, float]] = []
    for mistake in review.mistakes:
        place = float(np.interp(mistake.ply, plies, places))
        point = place, float(np.interp(place, places, curves[mistake.seat]))
        size, colour = min(6 + 50 * mistake.loss.value, 16), SEAT_STYLES[mistake.seat].colour
        axes.plot(*point, "v", markersize=size, color=colour, markeredgecolor=INK, clip_on=False)
        if all(abs(place - x) > len(places) / 30 or abs(point[1] - y) > 0.06 for x, y in labelled):
            labelled.append(point)
            text, offset = f"\N{MINUS SIGN}{100 * mistake.loss.value:.0f}", (0, 11 if point[1] < 0.5 else -17)
            box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
            axes.annotate(text, point, offset, textcoords="offset points", ha="center", fontsize=8, bbox=box)
    if review.mistakes:
        axes.plot([], [], "v", color="lightgrey", markeredgecolor=INK, label="a mistake, and the points that it cost")
    if not moments[0].turn:
        axes.axvspan(places[0], min(1, places[-1]), color="#f3f4f6", zorder=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.xaxis.set_major_formatter(lambda turn, _: f"{turn:.0f}" if turn > 0 else "" if turn else "opening")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel="turn", ylabel="chance to win", ylim=(-0.02, 1.02))
    axes.margins(x=0.01)
    axes.grid(axis="y", color="#e5e7eb")
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(printable(shorten(ending(review), 100)), loc="left", parse_math=False)
    for label in figure.legend(loc="outside lower center", ncols=4, frameon=False).get_texts():
        label.set_parse_math(False)
    return figure_bytes(figure, image_format)
