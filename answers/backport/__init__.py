"""What must travel with a change to another branch, and what a branch lacks for the changes that it has."""
