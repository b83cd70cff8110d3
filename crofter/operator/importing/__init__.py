"""`crofter import`: a reader for each other bot makes a `Haul`, and `arrival` puts it in the home."""
