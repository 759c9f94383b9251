"""Calibrating and checking a board, for the commands `calibrate` and `doctor` and for the owner's page."""
