"""Making a home and keeping it set up: `init`, `import`, `service`, and the watch on its settings files."""
