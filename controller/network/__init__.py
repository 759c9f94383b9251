"""MQTT and the web server."""
