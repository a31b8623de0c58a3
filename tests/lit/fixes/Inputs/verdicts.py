"""verdicts.py WARPLINT WORD SOURCE FLAGS...

Holds the fixes whose titles have WORD against the comments of SOURCE. `// safe: TEXT`,
`// reorders: TEXT`, `// unsafe: TEXT` or `// refused: TEXT` stands on the line before a kernel. No
other kernel may have such a fix. A fix need not gain, as the kernels are small.
"""

import json
import re
import subprocess
import sys

warplint, word, source, *flags = sys.argv[1:]
command = [warplint, source, "--code=source", "--compiler=nvcc", "--show-fixes", "--format=json"]
command += ["--min-fix-gain=0", "--no-cache"]
result = subprocess.run(command + flags, stdout=subprocess.PIPE, check=False)
assert result.returncode == 1, result.returncode
report = json.loads(result.stdout)

found = {}
for finding in report["findings"]:
    said = [
        f"{'unsafe' if 'unsafe' in fix else 'reorders' if 'reorders' in fix else 'safe'}: "
        f"{fix.get('unsafe', '')} {fix['title']}"
        for fix in finding.get("fixes", [])
        if word in fix["title"]
    ]
    said += [
        f"refused: {note['message']}"
        for note in finding.get("refusals", [])
        if word in note["message"].rsplit("): ", 1)[1]
    ]
    for access in finding["accesses"]:
        kernel = report["kernels"][
            report["launches"][report["accesses"][access]["launch"]]["kernel"]
        ]
        found.setdefault(kernel["line"], set()).update(said)

wrong = []
with open(source) as lines:
    for number, line in enumerate(lines, 2):
        said = found.pop(number, set())
        if match := re.match(r"// (safe|reorders|unsafe|refused): (.*)", line):
            if not said or not all(it.startswith(match[1]) and match[2] in it for it in said):
                wrong.append(f"{source}:{number}: expected {match[0][3:]}, got {said}")
        elif any(not it.startswith("refused") for it in said):
            wrong.append(f"{source}:{number}: unexpected {said}")
sys.exit("\n".join(wrong) or None)
