"""The pages and their WebSocket."""
