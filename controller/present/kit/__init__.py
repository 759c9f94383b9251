"""True-scale printables, made from the same data as the games."""
