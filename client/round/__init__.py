"""A round on a server: the link, attempts, watching the screen, the scores and the journal."""
