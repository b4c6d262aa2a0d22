"""Peeling: stable schemes in polynomial time, from small sets of examples alone."""
