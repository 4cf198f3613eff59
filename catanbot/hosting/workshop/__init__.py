"""The workshop: the hosting server, with pages for a person and private routes for its owner.

The `pages` know no rule and no grammar. `writing` tells them what a text means, `watching` what a game looks like, and
`measuring` how a bot does. The `library` keeps the owner's bots, and the `gate` decides who may ask for what.
"""
