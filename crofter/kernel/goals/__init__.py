"""Goals: a closed vocabulary of things that a run can make true, judged from the server's word alone."""
