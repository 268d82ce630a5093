about: the JVM's GC log, and the rest of its `-Xlog`
parts:
  # -Xlog writes those that it is asked for, in this order.
  WHEN: '\[(?:%{ISO_TIME:time}|(?<time>\d{13})ms|(?<uptime>\d{1,12}[.,]\d{3}s|\d{1,20}[mn]s)) {0,8}\]'
  WHO: '(?:\[(?<host>[A-Za-z][\w.-]{0,100})\](?=\[\d|\[%{SMALL_LEVEL} {0,4}\]))?(?:\[%{PID:pid}\])?(?:\[\d{1,10} {0,4}\])?'
  TAGS: '\[(?<tags>[a-z][a-z\d,]{0,100}) {0,40}\]'
patterns:
  - '%{WHEN}%{WHEN}?%{WHEN}?%{WHEN}?%{WHO}(?:\[%{SMALL_LEVEL:level} {0,4}\]%{TAGS}?|%{TAGS}|(?= GC\()) ?'
  # Java 8.
  - '(?:%{ISO_TIME:time}: )?(?<uptime>\d{1,12}[.,]\d{3}): (?=\[(?:Full GC|GC|CMS)|Total time for which)'
order: 55
fields:
  pause: { find: '(?:GC\(\d+\) (?:\w: )?|: \[(?=GC|Full))(Pause [A-Z]\w+|Full GC|GC)' }
  heap_before: { find: '(\d{1,12}[KMG])->\d{1,12}[KMG]\(\d{1,12}[KMG]\),? [\d.,]{1,20} ?(?:ms|secs)' }
  heap_after: { find: '->(\d{1,12}[KMG])\(\d{1,12}[KMG]\),? [\d.,]{1,20} ?(?:ms|secs)' }
  $took:
    { find: 'GC\(\d+\) (?:\w: )?Pause [^\n]{0,200} (\d+\.\d+ms)$|, (\d+\.\d+ secs)\](?: \[Times:[^\]\n]{0,80}\])? ?$' }
  duration_ms: { from: $took, unit: written }
samples:
  - text: "[2026-03-01T10:00:00.120+0000][1.204s][info][gc          ] GC(3) Pause Young (Normal) (G1 Evacuation Pause) 24M->3M(256M) 2.512ms"
    gives:
      time: 2026-03-01T10:00:00.120Z
      level: INFO
      tags: gc
      pause: Pause Young
      heap_before: 24M
      heap_after: 3M
      duration_ms: 2.512
  - text: "2026-03-01T10:00:00.120+0000: 1.204: [Full GC (Ergonomics)  9000K->800K(25600K), 0.25 secs]"
    gives: { pause: Full GC, duration_ms: 250 }
  - text: "[1772359200120ms][web1][info] Using G1"
    gives: { time: 2026-03-01T10:00:00.120Z, level: INFO, host: web1, message: Using G1 }
