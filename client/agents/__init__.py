"""The built-in agents, and the loading of any other."""
