"""From the intermediate form to Python source: flat statements, generated names and checked numbers only."""
