"""What is learnt from model-written questions and their passages: an encoder, and the echoes of words."""
