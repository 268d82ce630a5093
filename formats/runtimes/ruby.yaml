about: Ruby's Logger, as Rails uses it
patterns: '[DIWEFA], \[%{ISO_TIME:time} #%{PID:pid}\] {1,3}(?<level>[A-Z]{3,5}) -- (?<program>[^:\n]{0,100}): ?(?:\[%{UUID:request_id}\] )?'
samples:
  - text: "I, [2026-03-01T10:00:00.120000 #41]  INFO -- : [0f3c2a10-0000-4000-8000-000000000001] Completed 200 OK in 12ms"
    gives: { level: INFO, pid: 41, request_id: 0f3c2a10-0000-4000-8000-000000000001, status: 200, duration_ms: 12 }
