about: the logs of Kafka and its tools
patterns: '\[%{ISO_TIME:time}\] %{LEVEL:level} (?<message>[^\n]*) \((?<logger>%{DOTTED_NAME})(?::\d{1,6})?\)(?=\n|$)'
order: 25
samples:
  - text: "[2026-03-01 10:00:00,120] WARN [Broker id=1] Loaded (3) logs (kafka.log.LogManager)"
    gives: { level: WARN, logger: kafka.log.LogManager, thread: "", message: "[Broker id=1] Loaded (3) logs" }
