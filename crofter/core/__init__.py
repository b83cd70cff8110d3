"""Values, settings, the clock and paths: what every other layer stands on."""
