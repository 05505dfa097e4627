"""Training the selector, which finds the sentence that holds an article's news."""
