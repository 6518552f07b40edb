"""What a teacher hands out and gets back: solutions, pictures, sheets, papers and marks."""
