"""How well the board reads simulated people: python -m benchmarks.accuracy

The people know the rules, their own secrets, the pieces in front of them and what the board shows. They use
none of the recogniser's code, and none of the hints that an offer gives it.
"""
