"""`KnowledgeBase` over HTTP and over the Model Context Protocol. Each needs its extra."""
