"""Ludo for Lumiboard, with its own lights, words and printed board.

Each player has four pawns in a yard. A 6 may bring one out, and gives another roll. A pawn goes once round
the cross and then up its own home column, which it may not overshoot. It may pass any pawn, but never lands
on one of its own colour; landing on a rival sends the rival back to its yard. A player who can move must.
The first with every pawn in the home column wins.
"""
