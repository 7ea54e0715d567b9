"""Files as people have them. The two folders read boards and results, and share these modules.

Each source keeps a `Ledger`, so whatever a reader does not use is named in a note.
"""
