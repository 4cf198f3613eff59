"""Long work in the background: matches, tunings, tests of terms and reviews. Their results are kept."""
