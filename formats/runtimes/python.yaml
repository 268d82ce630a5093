about: Python's `time - name - LEVEL - text` and `LEVEL:name:text`, and Flask's log
patterns:
  - '%{ISO_TIME:time} - (?<logger>\S{1,200}) - %{LEVEL:level} - '
  - '%{LEVEL:level}:(?<logger>[\w.]{1,200}):'
  - match: '\[%{ISO_TIME:time}\] %{LEVEL:level} in (?<logger>\w{1,100}): '
    order: 25
samples:
  - text: "[2026-01-01 10:00:00,000] ERROR in app: Exception on /pay [GET]"
    gives: { level: ERROR, logger: app, message: "Exception on /pay [GET]" }
  - text: 2026-01-01 10:00:00,000 - app.db - WARNING - up
    gives: { time: 2026-01-01T10:00:00.000Z, level: WARN, logger: app.db, message: up }
  - text: |
      ERROR:root:pricing failed
      Traceback (most recent call last):
        File "cart.py", line 2, in price
      KeyError: 'eu'

      During handling of the above exception, another exception occurred:

      Traceback (most recent call last):
        File "cart.py", line 4, in price
      ValueError: no tariff
    gives: { level: ERROR, logger: root, exception: ValueError, root_cause: KeyError }
