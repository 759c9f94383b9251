"""Two people play chess and draughts by hand, at any pace: `python -m benchmarks.quick_hands`."""
