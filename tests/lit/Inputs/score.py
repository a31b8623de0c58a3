"""Holds warplint's JSON reports against what the GPU measured. docs/accuracy.md has the rules.

score.py counts   TABLE... --reports REPORT...   are the numbers right?
score.py warnings TABLE... --reports REPORT...   are the right lines warned about?
score.py gains    TABLE... --reports REPORT...   do cures gain what was predicted?
score.py pairs    TABLE... --reports REPORT...   is the ratio of two kernels' times right?
score.py times    TABLE... --reports REPORT...   is each time right?
"""

import argparse
import csv
import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

WASTEFUL, CLEAN = 2.0, 1.3  # actual / ideal; a line between the two may be warned about or not
WORTH_IT = 1.3  # time before / time after
CALLED_EXACT = 0.9  # of the rows that are equal: hedging everything is no answer
MEASURED = {
    "global": ("sectors", "ideal_sectors", "lines"),
    "shared": ("wavefronts", "ideal_wavefronts"),
    "local": ("local_sectors",),
}
PREDICTED = {**MEASURED, "local": ("sectors",)}


def read(table):
    with open(table) as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def hardware_counters(table):
    path = Path(table.replace(".lines.tsv", ".kernels.tsv"))
    return {row["kernel"]: row for row in read(path)} if table.endswith(".lines.tsv") else {}


def measured_rows(tables):
    """Yields the tables' rows. Where Nsight's figure for a kernel's one shared load differs from
    the hardware counter, the counter wins and the ideal is unknown."""
    for table in tables:
        rows, counters = read(table), hardware_counters(table)
        shared_loads = Counter(
            r["kernel"] for r in rows if (r["space"], r["op"]) == ("shared", "load")
        )
        for row in rows:
            if (
                counters
                and (row["space"], row["op"]) == ("shared", "load")
                and shared_loads[row["kernel"]] == 1
            ):
                counted = counters[row["kernel"]]["shared_load_wavefronts"]
                if counted != row["wavefronts"]:
                    row |= {"wavefronts": counted, "ideal_unknown": True}
            yield row


def add(sums, values, names):
    for i, name in enumerate(names):
        sums[i] += int(values.get(name) or 0)


def in_toolkit(row):
    return not row["file"].endswith((".cu", ".cuh")) and "/" not in row["file"]


def counts(args, reports):
    rows = list(measured_rows(args.tables))
    unscored = {
        row["kernel"] for row in rows if row["op"] == "copy"
    }  # the two tables disagree on these

    def scored(item):
        return item["space"] in args.spaces and item["kernel"] not in unscored

    truth, ideal_unknown = defaultdict(lambda: [0, 0, 0]), set()
    for row in filter(scored, rows):
        key = (
            row["kernel"],
            None if in_toolkit(row) else int(row["line"]),
            row["space"],
            row["op"],
        )
        add(truth[key], row, MEASURED[row["space"]])
        if row.get("ideal_unknown"):
            ideal_unknown.add(key)

    predicted, inexact, requests = defaultdict(lambda: [0, 0, 0]), set(), Counter()
    for access in filter(scored, (a for report in reports for a in report["accesses"])):
        key = (access["kernel"], access["line"], access["space"], access["op"])
        if key not in truth and (key[0], None, *key[2:]) in truth:
            key = (key[0], None, *key[2:])
        add(predicted[key], access.get("totals") or {}, PREDICTED[access["space"]])
        if access["certainty"] != "exact" or not access.get("totals"):
            inexact.add(key)
        requests[key[0], *key[2:]] += (access.get("totals") or {}).get("requests", 0)

    counters = {
        kernel: row for table in args.tables for kernel, row in hardware_counters(table).items()
    }
    for key in truth.keys() & predicted.keys():
        kernel, _, space, op = key
        siblings = {k for k in truth if (k[0], *k[2:]) == (kernel, space, op)}
        if space == "global" and op != "atomic" and kernel in counters and not siblings & inexact:
            truth[key].append(int(counters[kernel][f"global_{op}_requests"]))
            predicted[key].append(requests[kernel, space, op])
        if key in ideal_unknown:
            truth[key][1] = predicted[key][1]

    verdicts, exact = Counter(), 0
    for key in sorted(
        truth.keys() | {k for k, v in predicted.items() if v[0] and k not in inexact}, key=str
    ):
        want, got = truth.get(key, [0, 0, 0]), predicted.get(key)
        if got == want:
            verdict = "equal"
            exact += key not in inexact
        elif got is None:
            verdict = "missing"
        elif key in inexact:
            verdict = "open"
        else:
            verdict = "wrong"
        verdicts[verdict] += 1
        if verdict != "equal" and args.verbose:
            print(verdict, *key, "measured", want, "predicted", got)
    total = sum(verdicts.values())
    print(
        f"{verdicts['equal']} of {total} equal, {exact} of them called exact; {verdicts['open']} open, "
        f"{verdicts['missing']} missing, {verdicts['wrong']} called exact and wrong"
    )
    return (
        total > 0
        and verdicts["equal"] >= args.at_least * total
        and exact >= CALLED_EXACT * verdicts["equal"]
        and verdicts["wrong"] <= args.wrong
    )


def warnings(args, reports):
    sites, kernels = defaultdict(lambda: defaultdict(lambda: [0, 0, 0])), defaultdict(set)
    for row in measured_rows(args.tables):
        if row["space"] in args.spaces and row["space"] != "local" and not in_toolkit(row):
            site = (Path(row["file"]).name, int(row["line"]), row["space"])
            add(sites[site][row["kernel"], row["op"]], row, MEASURED[row["space"]])
            kernels[site].add(row["kernel"])

    warned_in = defaultdict(set)
    for report in reports:
        for finding in report["findings"]:
            if finding["severity"] != "remark":
                for access in (report["accesses"][i] for i in finding["accesses"]):
                    # Sectors do not show contention. `gains` and `pairs` judge it, by time.
                    if finding["check"] == "atomic-contention" and access["space"] == "global":
                        continue
                    warned_in[Path(access["file"]).name, access["line"], access["space"]].add(
                        access["kernel"]
                    )

    tally = Counter()
    for site, groups in sorted(sites.items()):
        waste = max(actual / max(ideal, 1) for actual, ideal, _ in groups.values())
        # A warning about an instantiation that was never measured is no false alarm.
        warned = bool(warned_in[site] if waste >= WASTEFUL else warned_in[site] & kernels[site])
        kind = "wasteful" if waste >= WASTEFUL else "clean" if waste <= CLEAN else "between"
        tally[kind] += 1
        tally[kind, "warned"] += warned
        if args.verbose and kind != "between" and warned != (kind == "wasteful"):
            print("missed" if kind == "wasteful" else "false alarm", *site, f"{waste:.2f}x")
    found, false = tally["wasteful", "warned"], tally["clean", "warned"]
    print(
        f"{found} of {tally['wasteful']} wasteful lines found; {false} of {tally['clean']} clean lines warned about"
    )
    return found > 0 and found >= args.at_least * tally["wasteful"] and false <= args.wrong


def gains(args, reports):
    """`gains` judges each NAME_before by its own launch alone, and `pairs` by both estimates."""
    rows = [row for table in args.tables for row in read(table)]
    costs = {
        report["kernels"][launch["kernel"]]["symbol"]: launch["cost"]
        for report in reports
        for launch in report["launches"]
    }
    sided = near = 0
    for before, after in zip(rows[::2], rows[1::2], strict=True):
        cost = costs[before["kernel"]]
        want = int(before["nanoseconds"]) / int(after["nanoseconds"])
        cured = (
            costs[after["kernel"]]["nanoseconds"]
            if args.mode == "pairs"
            else cost["ideal_nanoseconds"]
        )
        got = cost["nanoseconds"] / cured
        sided += (got >= WORTH_IT) == (want >= WORTH_IT)
        near += max(got / want, want / got) <= 1.5
        if args.verbose:
            print(before["kernel"], f"measured {want:.2f} predicted {got:.2f}")
    pairs = len(rows) // 2
    print(f"{sided} of {pairs} cures rightly called worth it or not; {near} gains within 1.5 times")
    return sided >= pairs - args.wrong and near >= args.at_least * pairs


def times(args: argparse.Namespace, reports: list[dict]) -> bool:
    """Each launch of the reports must take its measured time, within a factor."""
    measured = {row["kernel"]: int(row["nanoseconds"]) for t in args.tables for row in read(t)}
    factors = []
    for report in reports:
        for launch in report["launches"]:
            symbol = report["kernels"][launch["kernel"]]["symbol"]
            ratio = launch["cost"]["nanoseconds"] / measured[symbol]
            factors.append(max(ratio, 1 / ratio))
            if args.verbose:
                print(symbol, f"predicted {ratio:.2f} times the measured time")
    return bool(factors) and max(factors) <= args.within


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    modes = {mode.__name__: mode for mode in (counts, warnings, gains, times)} | {"pairs": gains}
    parser.add_argument("mode", choices=list(modes))
    parser.add_argument("tables", nargs="+")
    parser.add_argument("--reports", nargs="+", required=True)
    parser.add_argument("--spaces", nargs="+", choices=list(MEASURED), default=list(MEASURED))
    parser.add_argument(
        "--at-least", type=float, default=1.0, help="share that must be equal, or found"
    )
    parser.add_argument(
        "--wrong", type=int, default=0, help="wrong counts, or false alarms, allowed"
    )
    parser.add_argument("--within", type=float, default=1.5, help="factor that a time may be off")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every miss")
    args = parser.parse_args()
    reports = [json.loads(Path(path).read_text()) for path in args.reports]
    return 0 if modes[args.mode](args, reports) else 1


if __name__ == "__main__":
    sys.exit(main())
