"""Felling, mining, exploring, getting out of holes and tidying up afterwards."""
