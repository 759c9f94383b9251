"""The commands that only Quartier Central has."""
