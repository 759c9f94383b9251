"""What is worked out about races: advice, reviews, fair missions and statistics."""
