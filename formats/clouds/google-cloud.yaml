about: the entries of Google Cloud Logging
keys: [logName, insertId]
fields:
  message: [textPayload, jsonPayload.message]
  client: httpRequest.remoteIp
  method: httpRequest.requestMethod
  path: { from: httpRequest.requestUrl, find: '^(?:\w+://[^/]*)?(/[^?]*)' }
  status: httpRequest.status
  bytes: httpRequest.responseSize
  duration_ms: { from: httpRequest.latency, unit: written }
  trace_id: { from: trace, find: '(?:^|/)(\w+)$' }
samples:
  - text: '{"insertId":"a","logName":"projects/p/logs/run","timestamp":"2026-03-01T10:00:00Z","severity":"ERROR","textPayload":"failed","httpRequest":{"requestUrl":"https://shop/pay","status":500,"latency":"0.25s"}}'
    gives: { level: ERROR, message: failed, path: /pay, status: 500, duration_ms: 250 }
