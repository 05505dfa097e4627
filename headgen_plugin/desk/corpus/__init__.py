"""Articles, the formats that they come in, and the filters on article and headline pairs."""
