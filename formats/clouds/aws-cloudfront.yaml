about: CloudFront's standard log
keys: x-edge-location
absent: "-"
fields:
  client: c-ip
  vhost: [x-host-header, cs(Host)]
  method: cs-method
  path: cs-uri-stem
  query: cs-uri-query
  status: sc-status
  bytes: sc-bytes
  referrer: cs(Referer)
  agent: cs(User-Agent)
  request_id: x-edge-request-id
  duration: time-taken
  duration_ms: { from: time-taken, unit: s }
samples:
  - text: "#Version: 1.0\n#Fields: date time x-edge-location sc-bytes c-ip cs-method cs-uri-stem sc-status time-taken\n2026-03-01\t10:00:00\tFRA2\t392\t192.0.2.7\tGET\t/pay\t200\t0.012"
    gives: { time: 2026-03-01T10:00:00.000Z, client: 192.0.2.7, path: /pay, status: 200, bytes: 392, duration_ms: 12 }
