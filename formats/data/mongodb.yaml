about: MongoDB's log before version 4.4
patterns: '%{ISO_TIME:time} (?<level>[FEWID])\d? {1,2}(?<logger>[A-Z_]{2,12}|-) {1,9}\[(?<thread>[^\]\n]{1,200})\] '
fields:
  client:
    { find: '\] (?:connection accepted from|end connection|received client metadata from) \[?(%{ADDRESS})\]?:\d+ ' }
  duration_ms: { find: ' (\d+)ms$' }
samples:
  - text: "2026-03-01T11:00:00.120+0100 W  COMMAND  [conn4] command shop.carts command: find 112ms"
    gives: { time: 2026-03-01T10:00:00.120Z, level: WARN, logger: COMMAND, thread: conn4, duration_ms: 112 }
  - text: "2026-03-01T10:00:00.120Z I NETWORK  [listener] connection accepted from 192.0.2.7:5123 #1 (1 connection now open)"
    gives: { level: INFO, client: 192.0.2.7 }
