"""The operator's verbs, a file for each area. Every file here is loaded by `service`."""
