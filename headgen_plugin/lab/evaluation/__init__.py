"""Scoring headlines: ROUGE, the lead baseline and tables of results."""
