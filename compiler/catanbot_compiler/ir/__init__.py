"""The intermediate form: pure expressions whose steps and reads of the position are explicit."""
