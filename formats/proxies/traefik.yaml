about: Traefik's access log
patterns: >-
  %{COMBINED_ACCESS} (?<request_number>\d+) (?:"%{IN_QUOTES:router}"|-) (?:"%{IN_QUOTES:upstream}"|-) (?<duration>\d+)ms
rest: pairs
event: one-line
absent: "-"
fields:
  duration_ms: duration
samples:
  - text: 192.0.2.7 - - [01/Mar/2026:10:00:00 +0000] "GET /pay HTTP/1.1" 200 59 "-" "curl" 91842 "web@docker" "http://10.1.0.5:80" 12ms
    gives: { duration_ms: 12, router: web@docker, upstream: "http://10.1.0.5:80" }
