about: Serilog's console and files
parts:
  SHORT_LEVEL: VRB|DBG|INF|WRN|ERR|FTL
patterns:
  - '%{ZONED_TIME:time} \[%{SHORT_LEVEL:level}\] '
  - '\[%{CLOCK:time} %{SHORT_LEVEL:level}\] '
samples:
  - text: 2026-03-01 11:00:00.120 +01:00 [WRN] Low stock
    gives: { time: 2026-03-01T10:00:00.120Z, level: WARN, message: Low stock }
