"""From a question that has been read to what answers it: matches, hops, sets, or nothing."""
