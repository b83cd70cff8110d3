"""Skills: their files, contracts, sandbox, evidence and life in git."""
