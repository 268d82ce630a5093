"""The Structured Streaming job: one query stores the events of a Kafka topic in HBase, and another their windows.

`logkit spark submit` starts it, with its plan as JSON, with percent escapes, in the one argument.
"""

import json
import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any
from urllib.parse import unquote

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import Column, DataFrame, Row, SparkSession
from pyspark.sql import functions as f
from pyspark.sql.streaming.query import StreamingQuery

from logkit_hbase import Cell, Table, TroubleError, say
from logkit_record import END_OF_TIME
from logkit_rows import MEASURE, Job, Windows, event_cells, measure, window_cells

# A percentile's rank is exact up to half this many values, and beyond that off by at most one part in this many.
ACCURACY = 20_000
REMIND_SECONDS = 60
NOTES = {
    "empty": "messages with no value, passed over",
    "fieldless": "records dropped that have none of the fields of --where (is logkit parse before to-kafka?)",
    "stuck": "records kept because a regular expression ran out of time",
    "oversize": "records over 10 MB, stored as a note of their place in Kafka",
    "timeless": "events with no time, stored under the time of their arrival and in no window",
    "future": "events ahead of their arrival by over half of --lateness, stored but in no window",
    "late": "events or repeats later than --lateness, stored but not added to a window",
    "skipped": "values of --of left out because they are not numbers",
}


def client_settings(path: str | None) -> dict[str, str]:
    """Kafka's own properties. In cluster mode Spark has copied the file to the driver's folder."""
    if path is None:
        return {}
    file = Path(path) if Path(path).exists() else Path(Path(path).name)
    text = re.sub(r"\\\n\s*", "", file.read_text("utf-8-sig"))
    settings = re.findall(r"^[ \t]*([\w.-]+)[ \t]*[=:][ \t]*(.*?)[ \t]*$", text, re.MULTILINE)
    return {f"kafka.{name}": value for name, value in settings}


def messages_of(spark: SparkSession, job: Job) -> DataFrame:
    options = {**client_settings(job["kafkaConfig"]), **job["kafka"]}
    return (
        spark.readStream.format("kafka")
        .options(**options)
        .load()
        .select(
            "value",
            f.concat_ws(":", "topic", "partition", "offset").alias("place"),
            f.unix_millis("timestamp").alias("arrival"),
        )
    )


def sums_of(messages: DataFrame, plan: str, windows: Windows) -> DataFrame:
    question = windows["question"]
    # Otherwise the optimizer may call it once for each use of its result.
    measured = f.udf(partial(measure, plan), MEASURE, useArrow=False).asNondeterministic()
    arrival = f.least("arrival", f.unix_millis(f.current_timestamp()))
    ranks = [max(0.0, percent / 100 - 1e-12) for percent in question["percentiles"]]

    def figures(at: int) -> Column:
        number = f.col("numbers")[at]
        basics = [f.sum(number), f.min(number), f.max(number), f.avg(number)]
        return f.struct(*basics, f.percentile_approx(number, ranks, ACCURACY)).alias(f"of{at}")

    window = f.window("at", f"{question['window']} milliseconds", startTime=f"{windows['offset']} milliseconds")
    sums = [f"of{at}" for at in range(len(question["of"]))]
    return (
        messages.select(measured("value", "place", arrival).alias("event"))
        .select("event.*")
        .observe(
            "left_out",
            *(f.count_if(f.col("aside") == why).alias(why) for why in ("timeless", "future")),
            f.sum("skipped").alias("skipped"),
        )
        .where(f.col("aside") == "")
        .select(f.timestamp_millis("time").alias("at"), "key", "group", "numbers")
        .withWatermark("at", f"{windows['lateness']} milliseconds")
        .dropDuplicates(["at", "key"])
        .groupBy(window, "group")
        .agg(f.count("*").alias("count"), *map(figures, range(len(sums))))
        .select(f.unix_millis("window.start"), "group", "count", *sums)
    )


def in_full(spark: SparkSession, place: str) -> str:
    """Adds the name node to a place such as hdfs:///a, which Spark's checkpoints cannot do without."""
    jvm: Any = spark._jvm
    path = jvm.org.apache.hadoop.fs.Path(place)
    return str(path.getFileSystem(spark._jsc.hadoopConfiguration()).makeQualified(path).toString())


def start(
    job: Job, name: str, rows: DataFrame, table: Table, cells: Callable[[Iterable[Row]], Iterator[Cell]]
) -> StreamingQuery:
    """The executors write each batch. One that is run again after a failure overwrites the same rows."""
    writer = (
        rows.writeStream.queryName(name)
        .outputMode("update")
        .option("checkpointLocation", in_full(rows.sparkSession, f"{job['checkpoint']}/{name}"))
        .foreachBatch(lambda batch, _: batch.foreachPartition(lambda part: table.put(cells(part))))
    )
    # A pool each, so that a long batch of windows does not hold the events up.
    rows.sparkSession.sparkContext.setLocalProperty("spark.scheduler.pool", name)
    if job["interval"] is None:
        return writer.trigger(availableNow=True).start()
    return writer.trigger(processingTime=f"{job['interval']} milliseconds").start()


class Tally:
    """Says what is out of the ordinary, as it first happens and then once a minute while it goes on."""

    def __init__(self, spark: SparkSession) -> None:
        self.counts = {name: spark.sparkContext.accumulator(0) for name in NOTES}
        self.batch = -1
        self.said: dict[str, tuple[int, float]] = {}

    def noter(self) -> Callable[[str], None]:
        """A function that an executor can count with."""
        counts = self.counts
        return lambda name: counts[name].add(1)

    def read(self, windows: StreamingQuery) -> None:
        for report in windows.recentProgress:
            progress = json.loads(report.json)
            if progress["batchId"] > self.batch and progress["numInputRows"] > 0:
                self.batch = progress["batchId"]
                for name, count in progress.get("observedMetrics", {}).get("left_out", {}).items():
                    self.counts[name].add(count or 0)
                self.counts["late"].add(sum(step["numRowsDroppedByWatermark"] for step in progress["stateOperators"]))

    def tell(self, *, last: bool) -> None:
        for name, count in self.counts.items():
            told, due = self.said.get(name, (0, 0.0))
            if count.value > told and (last or monotonic() > due):
                say(f"{NOTES[name]}: {count.value} so far")
                self.said[name] = count.value, monotonic() + REMIND_SECONDS


def start_windows(spark: SparkSession, job: Job, windows: Windows) -> StreamingQuery:
    question = windows["question"]
    results = Table(job["gateway"], windows["table"])
    results.prepare(job["ttl"])
    # Dated at the end of time, it never expires.
    results.put([(b"question", json.dumps(question).encode(), END_OF_TIME)])
    sums = sums_of(messages_of(spark, job), json.dumps(job), windows)
    return start(job, f"windows-{question['id']}", sums, results, partial(window_cells, question))


def run(job: Job) -> None:
    events = Table(job["gateway"], job["table"])
    events.prepare(job["ttl"])
    spark = SparkSession.builder.appName(job["name"]).getOrCreate()
    tally = Tally(spark)
    storing = start(job, "events", messages_of(spark, job), events, partial(event_cells, job, tally.noter()))
    windows = start_windows(spark, job, job["windows"]) if job["windows"] else None
    say(f"reading {job['kafka']['subscribe']} into {job['table']}, with its checkpoint in {job['checkpoint']}")
    queries = [storing, *([windows] if windows else [])]
    while queries:
        # It raises the error of a query that has failed.
        queries = [query for query in queries if not query.awaitTermination(2)]
        if windows:
            tally.read(windows)
        tally.tell(last=not queries)
    spark.stop()


if __name__ == "__main__":
    # py4j logs a traceback when the JVM goes away, which is how a stop looks from here.
    logging.getLogger().setLevel(logging.CRITICAL)
    try:
        run(json.loads(unquote(sys.argv[1])))
    except (TroubleError, PySparkException, Py4JError) as error:
        causes = [line for line in str(error).splitlines() if not line.startswith("\t")]
        say("\n".join(causes[:20]))
        sys.exit(2)
    except (KeyboardInterrupt, ConnectionError):
        sys.exit(2)
