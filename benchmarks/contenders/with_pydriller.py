"""List the files of a clone's commits since a day, with PyDriller: with_pydriller.py CLONE YYYY-MM-DD"""

import sys
from datetime import UTC, datetime

from pydriller import Repository

since = datetime.fromisoformat(sys.argv[2]).replace(tzinfo=UTC)
for commit in Repository(sys.argv[1], since=since).traverse_commits():
    for file in commit.modified_files:
        print(commit.hash, file.new_path or file.old_path)
