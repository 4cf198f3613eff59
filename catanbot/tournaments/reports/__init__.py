"""A `Summary` as a terminal table, JSON, CSV or one HTML file. In each, a player's label stays text."""

from catanbot.tournaments.reports.data import csv_report, json_report
from catanbot.tournaments.reports.page import html_report
from catanbot.tournaments.reports.terminal import terminal_report

__all__ = ["csv_report", "html_report", "json_report", "terminal_report"]
