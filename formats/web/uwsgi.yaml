about: the requests of uWSGI
patterns: >-
  \[pid: %{PID:pid}\|app: -?\d{1,5}\|req: -?\d{1,20}/\d{1,20}\] (?<client>\S{0,255}) \((?<user>[^)\n]{0,100})\) \{[^}\n]{1,60}\}
  \[(?<time>[^\]\n]{20,30})\] %{METHOD:method} %{TARGET} => generated (?<bytes>\d+) bytes in (?:(?<duration_ms>\d+) msecs|(?<$micros>\d+)
  micros)(?: via [\w()]{1,20})? \((?<protocol>\S{1,10}) (?<status>\d{1,3})\)
rest: pairs
event: one-line
fields:
  $fine: { from: $micros, unit: us }
  duration_ms: [duration_ms, $fine]
samples:
  - text: "[pid: 41|app: 0|req: 1/1] 192.0.2.7 () {38 vars in 696 bytes} [Sun Mar  1 10:00:00 2026] POST /pay => generated 47 bytes in 129 msecs (HTTP/1.1 502) 9 headers in 378 bytes (1 switches on core 3)"
    gives: { time: 2026-03-01T10:00:00.000Z, client: 192.0.2.7, path: /pay, status: 502, duration_ms: 129 }
