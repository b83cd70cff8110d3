"""`crofter import`: a reader for each other bot makes `ImportedData`, and `apply` writes that to the home."""
