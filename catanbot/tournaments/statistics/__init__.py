"""From rotations to rates, ratings and verdicts. Nothing here plays, stores or prints."""

from catanbot.tournaments.statistics.summarising import summarise
from catanbot.tournaments.statistics.summary import HeadToHead, Rate, Rating, Standing, Style, Summary

__all__ = ["HeadToHead", "Rate", "Rating", "Standing", "Style", "Summary", "summarise"]
