"""The symmetries of a class: which relabellings keep a size, and the graph that finds them."""
