#!/bin/bash
# expect.sh WARPLINT CODE SOURCE [ARGUMENTS...]: lints SOURCE, and holds the report against its comments.
set -uo pipefail
"$1" --no-cache --format json -o report.json --code "${@:2}"
[ $? -le 1 ] && python3 -B "$(dirname "$0")/expect.py" "$3" <report.json
