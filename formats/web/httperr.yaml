about: the error log of Windows's HTTP.sys
keys: [s-reason, c-ip]
fields:
  client: c-ip
  method: cs-method
  path: { from: cs-uri, find: "^([^?]+)" }
  status: sc-status
  reason: s-reason
samples:
  - text: |
      #Fields: date time c-ip c-port cs-method cs-uri sc-status s-reason
      2026-03-01 10:00:00 192.0.2.7 5123 GET /pay?a=1 503 AppOffline
    gives: { client: 192.0.2.7, path: /pay, status: 503, reason: AppOffline }
