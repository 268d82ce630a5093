about: Celery's workers
patterns: '\[%{ISO_TIME:time}: %{LEVEL:level}/(?<thread>[\w-]{1,100})\] '
samples:
  - text: "[2026-03-01 10:00:00,120: ERROR/ForkPoolWorker-2] Task failed"
    gives: { time: 2026-03-01T10:00:00.120Z, level: ERROR, thread: ForkPoolWorker-2, message: Task failed }
