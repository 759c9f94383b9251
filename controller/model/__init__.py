"""The values that the other parts share: the table's record, seats, names and the position of a match."""
