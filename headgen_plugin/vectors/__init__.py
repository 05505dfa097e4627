"""Sentence vectors, their store on disk, and the text pipeline that ends in them."""
