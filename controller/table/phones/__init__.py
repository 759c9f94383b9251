"""What phones and MQTT clients ask of the table."""
