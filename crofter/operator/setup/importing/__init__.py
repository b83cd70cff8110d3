"""`crofter import`: a reader for each other bot makes a `ImportedData`, and `arrival` puts it in the home."""
