"""Fits the weights of `changegraph suspects` to fixes whose authors named the culprit."""
