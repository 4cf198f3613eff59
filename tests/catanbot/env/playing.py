"""Random play in the environments."""

import numpy as np

from catanbot.env import action_of


def random_actions(masks, rng):
    """For a batch. A row without a legal action gets any."""
    rows, actions = divmod(np.flatnonzero(masks.view(bool)), masks.shape[1])
    counts = np.bincount(rows, minlength=len(masks))
    return np.append(actions, 0)[counts.cumsum() - counts + (rng.random(len(masks)) * counts).astype(int)]


def random_action(observation, rng):
    return rng.choice(np.flatnonzero(observation["action_mask"]))


def episode(env, seed, choose=None):
    """The results of a `CatanEnv`'s steps. `choose` takes a view."""
    rng, (observation, _), steps = np.random.default_rng(seed), env.reset(seed=seed), []
    while not (steps and any(steps[-1][2:4])):
        view = env.view() if choose else None
        action = action_of(view.decision.options[choose(view)], view) if choose else random_action(observation, rng)
        steps.append(env.step(action))
        observation = steps[-1][0]
    return steps


def are_equal(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[key], second[key]) for key in first)


def row(batch, index):
    return {key: rows[index] for key, rows in batch.items()}
