"""Many games between bots, and the page of pictures that sums them up."""
