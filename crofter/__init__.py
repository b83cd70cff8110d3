"""Crofter: an always-on Minecraft bot. The command line is the public interface; no name here is offered for import."""
