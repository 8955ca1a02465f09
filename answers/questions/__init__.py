"""Reading a question: what it names, what it is limited to, and what it asks for."""
