"""The Theme Dictionary Model (Deng, Geng and Liu, 2014): the sets of items that are used together."""
