"""expect.py SOURCE < REPORT: holds a JSON report against the comments in its source.

    //= [SPACE] OP CERTAINTY [FIGURE=NUMBER...] [totals=none] [~TEXT OF THE REASON]
    //! SEVERITY CHECK [~TEXT OF THE MESSAGE OR A NOTE...] [~!TEXT THAT NONE HAS...]

The first sums the line's accesses. A comment on a line of its own is about the last line of code.
A warning that no comment expects is a failure.
"""

import json
import re
import sys
from pathlib import Path

CERTAINTIES = ["exact", "estimated", "conditional", "unknown"]


def check_counts(words, texts, accesses):
    space = words.pop(0) if words[0] in ("shared", "local", "constant", "texture") else "global"
    op, certainty, *figures = words
    found = [a for a in accesses if (a["space"], a["op"]) == (space, op)]
    if certainty == "none":
        return [f"{len(found)} accesses"] if found else []
    if not found:
        return ["no such access"]
    worst = max(found, key=lambda access: CERTAINTIES.index(access["certainty"]))
    faults = [] if worst["certainty"] == certainty else [f"{worst['certainty']}"]
    faults += [f"no '{text}'" for text in texts if text not in worst.get("reason", "")]
    for name, want in (figure.split("=") for figure in figures):
        if name == "totals":
            got = "some" if any("totals" in access for access in found) else "none"
        elif name == "bytes":
            got = worst["bytes"]
        elif "." in name:
            got = worst[name.split(".")[0]].get(name.split(".")[1])
        else:
            got = sum(access.get("totals", {}).get(name, 0) for access in found)
        faults += [] if str(got) == want.replace("'", "") else [f"{name}={got}"]
    return [*faults, worst.get("reason", "")] if faults else []


def text_of(finding):
    return " / ".join([finding["message"], *(note["message"] for note in finding["notes"])])


def says(finding, text):
    return (text.removeprefix("!") in text_of(finding)) != text.startswith("!")


def main(path):
    report = json.load(sys.stdin)
    findings = [part for f in report["findings"] for part in (f, *f.get("parts", []))]
    unexpected = [f for f in findings if f["severity"] != "remark"]
    checked = failures = line = 0
    for number, source in enumerate(Path(path).read_text().splitlines(), 1):
        line = line if source.lstrip().startswith("//") else number
        for kind, comment in re.findall(r"//([=!]) (.*?)(?= //[=!]|$)", source):
            head, *texts = comment.split(" ~")
            if kind == "=":
                accesses = [a for a in report["accesses"] if a["line"] == line]
                faults = check_counts(head.split(), texts, accesses)
            else:
                here = [f for f in findings if f["line"] == line]
                like = [f for f in here if [f["severity"], f["check"]] == head.split()]
                like = [f for f in like if all(says(f, text) for text in texts)]
                faults = [] if like else [[(f["severity"], f["check"], text_of(f)) for f in here]]
                unexpected = [f for f in unexpected if f not in like]
            checked += 1
            failures += bool(faults)
            if faults:
                print(f"{path}:{number}: expected {comment}\n    found {faults}")
    for finding in unexpected:
        print(f"{path}:{finding['line']}: unexpected warning: {text_of(finding)}")
    return checked == 0 or failures > 0 or bool(unexpected)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
