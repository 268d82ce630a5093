about: glog and klog
patterns: '(?<level>[IWEF])(?<time>(?:\d{4}){1,2} \d\d:\d\d:\d\d\.\d{1,9}) {1,8}(?<thread>\d{1,20}) (?<source>[^\s\]]{1,200})\] ?'
samples:
  - text: E20260101 10:00:00.000000    7 a.go:12] up
    gives: { time: 2026-01-01T10:00:00.000000Z, level: ERROR, source: "a.go:12", message: up }
