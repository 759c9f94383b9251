"""The rules: the pieces of the box, a position, its legal actions and what each does."""
