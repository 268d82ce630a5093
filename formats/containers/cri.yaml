about: a Kubernetes container's log
patterns: "%{ISO_TIME:time} (?<stream>stdout|stderr) [FP](?: |$)"
order: 10
samples:
  - text: '2026-01-01T10:00:00Z stderr F {"severity":"error","msg":"took ms=4"}'
    gives: { time: 2026-01-01T10:00:00.000Z, stream: stderr, level: ERROR, message: took ms=4 }
