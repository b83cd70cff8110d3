"""Skills, from a draft to a proven version. `library.py` holds them, and `choice.py` picks the version that runs.

A draft (`drafting/`, `files/`) is checked and rehearsed (`running/`, `rehearsal/`), committed on a branch
(`versions/`), and becomes active once it has been reviewed (`review/`) and has enough verified runs (`evidence/`).
"""
