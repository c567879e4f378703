"""What the passing of time does: masters and nodes expire, unused containers end, and lifetimes run out."""
