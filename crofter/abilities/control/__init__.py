"""Stopping, and handing a request to the operator."""
