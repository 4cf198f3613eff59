"""Works out win rates, ratings and verdicts from rotations. Nothing here plays, stores or prints."""

from catanbot.stats.summarise import summarise
from catanbot.stats.summary import HeadToHead, Rate, Rating, Standing, Style, Summary

__all__ = ["HeadToHead", "Rate", "Rating", "Standing", "Style", "Summary", "summarise"]
