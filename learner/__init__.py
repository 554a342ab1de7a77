"""Which shot to take, learnt from the points that earlier shots earned."""
