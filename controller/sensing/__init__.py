"""Raw scans into settled pieces."""
