"""What the screens show, in plain Python."""
