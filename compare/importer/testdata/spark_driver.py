"""Runs the trials on standard input in one Spark session, and prints the rows that each loads."""
import json
import runpy
import sys

from pyspark.sql import SparkSession

work = json.load(sys.stdin)
spark = (
    SparkSession.builder.master("local[2]")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.ui.enabled", "false")
    .config("spark.ui.showConsoleProgress", "false")
    .getOrCreate()
)
loads = [[list(row) for row in eval(trial["Statements"]).collect()] for trial in work["Trials"]]
print(json.dumps(loads))
