"""A class set: choosing variants, the files that are handed out, and marking what comes back."""
