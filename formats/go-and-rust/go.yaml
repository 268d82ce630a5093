about: Go's `log`, and `slog` by default
patterns: '%{SLASHED_TIME:time} (?:(?<source>\S{1,300}\.go:\d{1,6}): (?:%{LEVEL:level} )?|%{LEVEL:level} )'
samples:
  - text: "2026/03/01 10:00:00.120000 cart.go:12: no tariff"
    gives: { time: 2026-03-01T10:00:00.120000Z, source: "cart.go:12", message: no tariff }
  - text: 2026/03/01 10:00:00 WARN low stock left=2
    gives: { level: WARN, left: 2 }
