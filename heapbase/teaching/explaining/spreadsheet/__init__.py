"""The spreadsheet method: a row for each size of the heap, and a column of live formulas for each step."""
