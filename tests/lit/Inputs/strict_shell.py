#!/usr/bin/env python3
"""strict_shell.py SCRIPT: runs a script of bash so that any command that fails also fails it.

lit joins a test's lines with `&&`, and left of that bash ignores `set -e`, even inside loops and
functions. So each `&&` becomes a `;`, which means the same under `set -e`. A failure in a subshell
whose status nobody reads, as in `$(...)`, leaves a file behind. Only `||` and the conditions of
`if`, `while` and `until` can pass over a failure.
"""

import os
import re
import signal
import sys
from pathlib import Path

QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\."""
START = r"(?:^|[;&|({]|\b(?:do|then|else)\b)\s*"
REFUSED = {
    START + r"!\s": "bash ignores the status of `! COMMAND`; write `not COMMAND`",
    START + r"wait\s*[;&)]": "`wait` ignores the jobs' status; name one process",
    START + r"set\s+\+\w*e": "`set +e` ignores failures; write `%exits N COMMAND`",
    START + r"(?:if|elif|while|until)\s[^;]*&&": "a condition cannot hold `&&`; nest two",
}
PROLOGUE = """set -eE -o pipefail; shopt -s inherit_errexit; rm -f "$0.failed"
trap ': > "$0.failed"' ERR
"""
EPILOGUE = '\ntest ! -e "$0.failed"\n'


def main(path: Path) -> None:
    script = path.read_text(errors="surrogateescape")
    for pattern, why in REFUSED.items():
        if re.search(pattern, re.sub(QUOTED, "_", script), re.MULTILINE):
            sys.exit(f"{path}: {why}")
    script = re.sub(QUOTED + "|(&&)", lambda found: ";" if found[1] else found[0], script)
    strict = path.absolute().with_suffix(".strict")
    strict.write_text(PROLOGUE + script + EPILOGUE, errors="surrogateescape")
    # Python ignores these, and the commands would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execvp("bash", ["bash", str(strict)])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
