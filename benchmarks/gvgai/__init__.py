"""The experiment of the Meta MCTS thesis, on our own forward models of its three games."""
