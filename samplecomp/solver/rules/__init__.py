"""From a table towards a rule, and back: simpler schemes, and schemes that obey a rule given in part."""
