"""`headgen serve`: the HTTP API and the editor's page."""
