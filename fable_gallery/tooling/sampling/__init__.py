"""Makes samples of saved calls: which to take, what to call them, and what to leave out."""
