"""Keeps a sample of a long list of cases in the shorter runs."""

import pytest


def _marked_but_one_in(one_in, cases, *marks):
    return [pytest.param(case, marks=marks if index % one_in else ()) for index, case in enumerate(cases)]


def mostly_slow(cases, one_in):
    """The cases as parameters, with all but one in every `one_in` marked slow."""
    return _marked_but_one_in(one_in, cases, pytest.mark.slow)


def mostly_long(cases, one_in):
    """The cases as parameters, with all but one in every `one_in` left to CI's long run."""
    return _marked_but_one_in(one_in, cases, pytest.mark.slow, pytest.mark.long)
