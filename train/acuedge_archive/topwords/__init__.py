"""TopWORDS (Deng, Bol, Li and Liu, 2016): the words of a text, without a vocabulary or labels."""
