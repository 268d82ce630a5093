# Prometheus alert rules for `logkit run --metrics`, scraped as the job logkit.
# `logkit status --metrics HOST:PORT` says in words what is wrong.
groups:
  - name: logkit
    rules:
      - alert: LogkitDown
        expr: up{job="logkit"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "logkit on {{ $labels.instance }} does not answer"

      - alert: LogkitLostData
        expr: delta(logkit_lost_bytes[15m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.pipeline }} on {{ $labels.instance }} lost logs before they were delivered"

      - alert: LogkitStalled
        expr: logkit_age_seconds > 900
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.pipeline }} on {{ $labels.instance }} has made no progress for {{ $value | humanizeDuration }}"

      - alert: LogkitRestarting
        expr: increase(logkit_restarts_total[15m]) > 3
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.pipeline }} on {{ $labels.instance }} keeps failing"

      - alert: LogkitRetrying
        expr: logkit_retrying_seconds > 300
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.pipeline }} on {{ $labels.instance }} cannot deliver to its sink"

      - alert: LogkitFallingBehind
        expr: logkit_lag_bytes > 1e8 and deriv(logkit_lag_bytes[15m]) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.pipeline }} on {{ $labels.instance }} is {{ $value | humanize1024 }}B behind, and losing ground"

      - alert: LogkitMissingFiles
        expr: logkit_unreadable_paths + logkit_unmatched_patterns > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.pipeline }} on {{ $labels.instance }} cannot find or read some of its files"

      - alert: LogkitDeadLetters
        expr: logkit_dead_letter_files > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.pipeline }} on {{ $labels.instance }} has set records aside; see logkit dead-letters"

      - alert: LogkitReloadRefused
        expr: logkit_reload_refused == 1
        labels:
          severity: warning
        annotations:
          summary: "logkit on {{ $labels.instance }} refused a reload, and runs its earlier pipelines"

      - alert: LogkitUnhealthy
        expr: logkit_healthy == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.pipeline }} on {{ $labels.instance }} is not healthy"
