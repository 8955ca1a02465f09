"""`stopping.py STEP COUNT ARGUMENTS...` runs changegraph, and waits for a line of input at a step.

A step is the COUNT-th audit event whose name and first argument match the pattern STEP, such as
`os.rename .*draft$`, or a report of progress, such as `progress Embedding 256`.
"""

import os
import re
import select
import signal
import sys

from changegraph.__main__ import main

step, remaining = re.compile(sys.argv[1]), int(sys.argv[2])
del sys.argv[1:3]


def watch(event, arguments):
    global remaining
    subject = arguments[0] if arguments and isinstance(arguments[0], str | os.PathLike) else ""
    if remaining and step.match(f"{event} {subject}"):
        remaining -= 1
        if not remaining:
            print("stopped", flush=True)
            while not select.select([sys.stdin], [], [], 0.1)[0]:
                pass  # one long read could miss a signal that came just before it


if step.pattern.startswith("progress"):
    from changegraph.cli.terminal import ProgressBars

    ProgressBars.__call__ = lambda self, stage, done, total: watch("progress", [f"{stage} {done}"])
else:
    sys.addaudithook(watch)
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
main()
