"""The sections of the config, below everything that reads them."""
