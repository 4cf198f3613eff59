"""The editor's language services. Offsets count characters of the normalised text, as the compiler's do."""
