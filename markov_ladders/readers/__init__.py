"""Files as people save them, turned into boards and results, or into errors that name a line."""
