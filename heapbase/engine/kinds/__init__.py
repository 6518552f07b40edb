"""One module for each kind of table that the engine makes, named as in the manifest, with two functions:

rebuild(store, manifest, progress) -> Manifest    build the table again from what its manifest says
first_fault(session, relations, progress) -> str | None    after the hashes: what is wrong with its rows

heapbase/api/kinds.py lists them.
"""
