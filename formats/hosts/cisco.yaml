about: the messages of Cisco's IOS and ASA
patterns: >-
  (?:\d{1,10}: ){0,2}(?:[*.]?(?<time>\w{3} [ \d]?\d(?: \d{4})? %{CLOCK}(?: [A-Z]{3,5})?)(?: (?<host>[\w.-]{1,100}) ?)?:
  )?%(?<logger>[A-Z][A-Z\d_]{1,30})(?<level>-[0-7]-)(?<code>[A-Z\d_]{1,40}): ?
levels: { -0-: EMERG, -1-: ALERT, -2-: CRITICAL, -3-: ERROR, -4-: WARN, -5-: NOTICE, -6-: INFO, -7-: DEBUG }
samples:
  - text: "4411: *Mar  2 2026 10:00:01.306: %LINK-3-UPDOWN: Interface Gi0/1, changed state to down"
    gives: { time: 2026-03-02T10:00:01.306Z, level: ERROR, logger: LINK, code: UPDOWN }
