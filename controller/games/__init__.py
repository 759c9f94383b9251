"""One folder for each built-in game, with all of it but its rules."""
