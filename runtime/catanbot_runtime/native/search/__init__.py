"""The kernel's judgement.

It has no exceptions. Once a decision is out of steps, `Evaluator.exhausted` stays set, nothing more is scored or
charged, and the root drops the values that come back.
"""
