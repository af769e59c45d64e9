"""From the table that a clinic keeps to visits that name nobody."""
