about: the log of Redis and Valkey
patterns:
  - '(?:%{PID:pid}:(?<role>[MSCX])|\[%{PID:pid}\]) (?<time>\d\d \w{3}(?: \d{4})? %{CLOCK})(?<level> [.*#-] )'
  # Before version 2.4 there is no process id, and a dash might be any log's.
  - '(?<time>\d\d [A-Z][a-z]{2} \d\d:\d\d:\d\d)(?<level> [.*#] | - (?=\d{1,10} clients connected|DB \d|Accepted \d))'
  - '%{PID:pid}:signal-handler \((?<time>\d{10})\) '
levels: { " . ": DEBUG, " - ": VERBOSE, " * ": NOTICE, " # ": WARN }
samples:
  - text: "1:M 01 Mar 2026 10:00:00.120 # Can't save in background"
    gives: { time: 2026-03-01T10:00:00.120Z, level: WARN, pid: 1, role: M, message: Can't save in background }
  - text: 01 Mar 10:00:00 * Server started
    gives: { level: NOTICE, message: Server started }
