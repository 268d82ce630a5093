about: MongoDB's log, in JSON
keys: [ctx, s, t, c]
absent: "-"
fields:
  level: { from: s, find: "^([A-Z])" }
  logger: c
  thread: ctx
  client: { from: [attr.remote, attr.client], find: '^\[?(.+?)\]?:\d+$' }
  duration_ms: attr.durationMillis
samples:
  - text: '{"t":{"$date":"2026-03-01T10:00:00.120+00:00"},"s":"E",  "c":"COMMAND", "id":51803, "ctx":"conn4","msg":"Slow query","attr":{"remote":"192.0.2.7:5123","durationMillis":112}}'
    gives:
      time: 2026-03-01T10:00:00.120Z
      level: ERROR
      logger: COMMAND
      client: 192.0.2.7
      duration_ms: 112
      message: Slow query
