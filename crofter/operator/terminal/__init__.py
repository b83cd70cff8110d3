"""What a terminal shows: the prompt, the panel beneath it, the feed of commentary, and a line of progress."""
