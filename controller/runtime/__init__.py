"""A running board: its threads, devices, network, web pages and recordings."""
