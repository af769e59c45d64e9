"""The analyses of a feature table, and the page that shows them."""
