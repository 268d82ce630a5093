about: nginx's error log
patterns: '%{SLASHED_TIME:time} \[(?<level>[a-z]{4,6})\] %{PID:pid}#(?<thread>\d{1,20}): (?:\*(?<connection>\d{1,20}) )?'
fields:
  client: { find: ', client: ([^\s,]+)' }
  server: { find: ', server: ([^\s,]+)' }
  method: { find: ', request: "([A-Z]+) ' }
  path: { find: ', request: "[A-Z]+ ([^\s?"]+)' }
  upstream: { find: ', upstream: "([^"]*)' }
samples:
  - text: '2026/01/01 10:00:00 [error] 7#0: *3 open() failed, client: 192.0.2.1, server: a, request: "GET /x?y HTTP/1.1"'
    gives: { time: 2026-01-01T10:00:00.000Z, level: ERROR, pid: 7, client: 192.0.2.1, path: /x }
