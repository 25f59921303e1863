"""What differs between two selections of documents, with the document as the unit of chance."""
