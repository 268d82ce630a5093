about: the output of `journalctl -o export` and `-o verbose`
patterns:
  - match: (?<$pairs>__CURSOR=[^]*)
    joins: '(?!__CURSOR=)[A-Z_][A-Z\d_]{0,63}='
  - '\w{3} (?<time>%{ISO_TIME} \S{1,6}) \[(?<cursor>s=[\da-z=;]{1,300})\](?<$pairs>[^]*)'
fields:
  message: MESSAGE
  host: _HOSTNAME
  program: [SYSLOG_IDENTIFIER, _COMM]
  pid: [_PID, SYSLOG_PID]
  unit: _SYSTEMD_UNIT
samples:
  - text: |
      __CURSOR=s=1;i=2
      __REALTIME_TIMESTAMP=1772359200120000
      PRIORITY=4
      SYSLOG_TIMESTAMP=Mar  1 10:00:00
      _HOSTNAME=web
      MESSAGE=low on disk
    gives: { time: 2026-03-01T10:00:00.120000Z, level: WARN, host: web, message: low on disk }
  - text: |
      Sun 2026-03-01 10:00:00.120000 UTC [s=1;i=2]
          PRIORITY=3
          MESSAGE=failed
                  twice
          _PID=7
    gives: { time: 2026-03-01T10:00:00.120000Z, level: ERROR, pid: 7, message: "failed\n            twice" }
