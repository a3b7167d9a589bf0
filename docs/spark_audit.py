"""Spreads `flatiron diff` over Spark's workers, and gathers one JSON report a line.

usage: spark-submit spark_audit.py LIST REPORT [DIFF FLAGS...]

LIST names one file a line. $FLATIRON is the program, if it is not on PATH.
The exit status is the gravest of flatiron's.
"""
import json
import os
import subprocess
import sys

from pyspark.sql import SparkSession


def audit(program, flags, path):
    """Returns the exit status and the report for one file."""
    command = [program, "diff", "--format", "json", "--limit", "100", *flags, "--", path]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    status = done.returncode if done.returncode in (0, 1) else 2
    if done.stdout.endswith("\n"):
        return status, done.stdout
    return status or 2, json.dumps({"file": path, "error": done.stderr.strip()}) + "\n"


def main(list_path, report_path, *flags):
    with open(list_path, encoding="utf-8-sig") as lines:
        paths = [line.rstrip("\n") for line in lines if line.strip()]
    program = os.environ.get("FLATIRON", "flatiron")
    context = SparkSession.builder.appName("flatiron diff").getOrCreate().sparkContext
    results = context.parallelize(paths, 4 * context.defaultParallelism).map(lambda path: audit(program, flags, path))
    counts = [0, 0, 0]
    with open(report_path + ".part", "w", encoding="utf-8") as report:
        for status, text in results.collect():
            counts[status] += 1
            report.write(text)
    os.replace(report_path + ".part", report_path)
    print("{} clean, {} damaged, {} unreadable".format(*counts), file=sys.stderr)
    return 2 if counts[2] else 1 if counts[1] else 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    sys.exit(main(*sys.argv[1:]))
