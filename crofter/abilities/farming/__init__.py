"""Tilling, sowing and harvesting."""
