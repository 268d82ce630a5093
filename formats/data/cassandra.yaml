about: Cassandra's log
patterns: '%{LEVEL:level} {1,2}\[%{IN_BRACKETS:thread}\] %{ISO_TIME:time} (?<source>[\w$]{1,200}\.java:\d{1,6}) - '
samples:
  - text: WARN  [GossipTasks:1] 2026-03-01 10:00:00,120 FailureDetector.java:288 - Not marking nodes down
    gives: { time: 2026-03-01T10:00:00.120Z, level: WARN, thread: "GossipTasks:1", message: Not marking nodes down }
