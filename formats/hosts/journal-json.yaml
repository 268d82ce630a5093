about: the output of `journalctl -o json`
keys: __REALTIME_TIMESTAMP
fields:
  host: _HOSTNAME
  program: [SYSLOG_IDENTIFIER, _COMM]
  pid: [_PID, SYSLOG_PID]
  unit: _SYSTEMD_UNIT
samples:
  - text: '{"__REALTIME_TIMESTAMP":"1772359200120000","PRIORITY":"3","_HOSTNAME":"web","SYSLOG_IDENTIFIER":"cron","_PID":"7","MESSAGE":"failed"}'
    gives: { time: 2026-03-01T10:00:00.120000Z, level: ERROR, host: web, program: cron, pid: 7, message: failed }
