"""From rotations to rates, ratings and verdicts. Nothing here plays, stores or prints."""

from catanbot.stats.summarise import summarise
from catanbot.stats.summary import HeadToHead, Rate, Rating, Standing, Style, Summary

__all__ = ["HeadToHead", "Rate", "Rating", "Standing", "Style", "Summary", "summarise"]
