"""The command line. `main` lists the commands, and where each is."""
