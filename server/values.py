"""The bounds on what a client may give as an argument."""

from typing import Annotated

from pydantic import Field

MOST_VALUES = 100  # of one repeated argument

Name = Annotated[str, Field(min_length=1, max_length=400)]
Words = Annotated[str, Field(min_length=1, max_length=10_000, pattern=r"\S")]
