"""Making a class set: which tasks it has, and the files that are handed out."""
