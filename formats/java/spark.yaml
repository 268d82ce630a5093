about: Spark's log
patterns: '(?<time>\d\d/\d\d/\d\d \d\d:\d\d:\d\d) %{LEVEL:level} (?<logger>[A-Za-z][\w.$]{0,200}): '
order: 25
fields:
  time: { join: "20{time}" }
samples:
  - text: "26/03/01 10:00:00 WARN TaskSetManager: Lost task 0.0"
    gives: { time: 2026-03-01T10:00:00.000Z, level: WARN, logger: TaskSetManager, message: Lost task 0.0 }
