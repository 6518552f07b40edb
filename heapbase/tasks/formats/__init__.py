"""The text of documents: PDF, Word, OpenDocument, HTML and notebooks."""
