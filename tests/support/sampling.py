"""Keeps a sample of a long list of cases in the quick run."""

import pytest


def mostly_slow(cases, one_in):
    """The cases as parameters, with all but one in every `one_in` marked slow."""
    return [pytest.param(case, marks=pytest.mark.slow if index % one_in else ()) for index, case in enumerate(cases)]
