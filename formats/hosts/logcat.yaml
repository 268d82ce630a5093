about: Android's `threadtime`
patterns: '(?<time>\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}) {1,6}(?<pid>\d{1,7}) {1,6}(?<thread>\d{1,7}) (?<level>[VDIWEF]) (?<logger>[^:\n]{0,99}[^:\s]) {0,20}: ?'
samples:
  - text: "01-01 10:00:00.000  17  23 W Window: up"
    gives: { level: WARN, pid: 17, thread: 23, logger: Window, message: up }
