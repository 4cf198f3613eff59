"""Plays a run's rotations on a pool of workers, and resumes a run from its file."""
