"""`headgen report`: the thesis's chapter 6 for the systems in a work folder."""
