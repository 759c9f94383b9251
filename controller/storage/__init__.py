"""The record of matches: the database and exported files."""
