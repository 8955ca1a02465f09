"""Text search: encoders, the FAISS index, the keyword index and their fusion."""
