"""The broker that runs inside the controller when no other is named."""
