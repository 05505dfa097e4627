"""`headgen survey`: people rate the systems' headlines, blind (thesis section 6.2)."""
