"""What a question, a scheme and a result are, and how they are stored. The checker needs nothing above this."""
