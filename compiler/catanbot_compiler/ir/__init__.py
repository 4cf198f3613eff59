"""The intermediate representation: typed, pure expression trees with explicit step charges and position reads."""
