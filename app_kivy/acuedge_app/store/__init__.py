"""What the user saves, and its ways in and out."""
