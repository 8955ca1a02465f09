"""English: tokens, sentences, mentions and cues."""
