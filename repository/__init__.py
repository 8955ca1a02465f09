"""Git: the one place that runs it and parses its logs, tags, patches and blame."""
