"""What a game's extras may import, and what its tests use. These names stay stable."""
