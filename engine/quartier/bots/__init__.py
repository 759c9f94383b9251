"""The bots, and the solver that the expert asks."""
