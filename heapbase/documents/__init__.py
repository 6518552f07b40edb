"""Documents and workbooks that people are handed."""
