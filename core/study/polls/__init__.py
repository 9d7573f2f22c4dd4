"""Reading a poll as people save it: file -> sheets -> layout -> numbers -> pairs."""
