"""Makes backups and puts them back, for the commands and for the owner's page."""
