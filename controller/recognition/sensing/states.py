"""What one sensor can tell, in the order of the field's strength."""

EMPTY, BLOCK, STACK, PAWN = range(4)
