"""The fast loops of the checker. The modules above say what each computes, and why that is enough."""
