"""MQTT, and the checks that every client passes."""
