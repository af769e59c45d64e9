"""From the cells of visits to terms, and from terms to features."""
