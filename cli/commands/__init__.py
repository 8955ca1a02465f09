"""The commands. Each parses its arguments, calls `KnowledgeBase` and hands the result to a renderer."""
