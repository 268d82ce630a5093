about: the requests of Go's Gin
patterns: >-
  \[GIN\] (?<time>\d{4}/\d\d/\d\d - %{CLOCK}) \| {1,3}(?<status>\d{3}) {1,3}\| {1,15}%{DURATION:duration} \|
  {1,20}%{ADDRESS:client} \| {1,3}%{METHOD:method} {1,9}"?%{TARGET}
rest: pairs
fields:
  duration_ms: { from: duration, unit: written }
samples:
  - text: '[GIN] 2026/03/01 - 10:00:00 | 200 |     512.5µs |       192.0.2.7 | GET      "/pay?a=1"'
    gives: { time: 2026-03-01T10:00:00.000Z, client: 192.0.2.7, path: /pay, status: 200, duration_ms: 0.5125 }
