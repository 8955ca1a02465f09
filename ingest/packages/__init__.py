"""Published packages as sources: their notes, requirements, versions and API. None of their code is run."""

ARCHIVE_SUFFIXES = (".whl", ".tar.gz", ".tgz", ".tar.bz2", ".zip")
