"""Who is calling and what they may do, and the keys from which all tokens are made."""
