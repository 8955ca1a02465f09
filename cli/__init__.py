"""The command line: it parses, calls `KnowledgeBase` and renders."""
