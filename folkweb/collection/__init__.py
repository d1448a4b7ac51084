"""The pages of one's own collection: the list, posting, tags, and moving in and out."""
