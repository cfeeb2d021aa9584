"""Two or three versions of a page as a document, with the changed words marked."""
