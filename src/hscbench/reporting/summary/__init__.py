"""One table, one test and one document over all the collections of a run."""
