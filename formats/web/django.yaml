about: the requests of Django's development server
patterns: '\[(?<time>\d\d/\w{3}/\d{4} %{CLOCK})\] "%{REQUEST}" (?<status>\d{3}) (?<bytes>\d+)$'
rest: pairs
event: one-line
samples:
  - text: '[01/Mar/2026 10:00:00] "GET /pay HTTP/1.1" 404 179'
    gives: { time: 2026-03-01T10:00:00.000Z, path: /pay, status: 404, bytes: 179 }
