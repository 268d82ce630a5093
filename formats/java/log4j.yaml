about: the usual layouts of log4j, logback and Spring Boot
parts:
  STAMP: '%{ISO_TIME}|\d\d[-/]\d\d(?:/\d\d)? \d\d:\d\d:\d\d(?:[.,]\d{3})?|\d\d:\d\d:\d\d[.,]\d{3}'
  # Spring Boot's name of the application, and Sleuth's ids.
  PROCESS: >-
    (?:\[[\w.-]{0,100},(?<trace_id>[\da-f]{0,32}),(?<span_id>[\da-f]{0,16})(?:,\w{0,5})?\] )?%{PID:pid} ---
    (?:\[[^\]\n]{1,100}\] (?=\[(?![\da-f ]{32}[- ])))?
  # What a layout adds from the logging context: a trace, pairs, or a bare value.
  CONTEXT: '\[(?:(?<trace_id>[\da-f]{32})-(?<span_id>[\da-f]{16})|(?<$pairs>[^\]=\n]{1,100}=[^\]\n]{0,500})|(?<context>[^\]\n]{0,200}))\]'
  CLASS: '%{DOTTED_NAME:logger}(?::(?<line>\d{1,6}))?(?: {1,40}%{CONTEXT})?(?: {1,40}(?:--?|:) |: )'
  # Brackets after the level hold the thread in some layouts, and the logger in others.
  SOURCES: >-
    \[%{IN_BRACKETS:thread}\]:? {0,2}(?:%{CONTEXT} {1,2})?%{CLASS}|\[(?<logger>[A-Za-z]\w{0,99}\.[\w$.]{1,200}(?::\d{1,6})?)
    {0,60}\]:? {0,2}(?:\((?<thread>[^)\n]{1,100})\) )?(?:- )?|\[%{IN_BRACKETS:thread}\]:? {0,2}(?:- )?|%{CLASS}|(?:- )?
patterns: '\[?%{STAMP:time}\]? {0,3}(?:- )?(?:\[%{IN_BRACKETS:thread}\] {1,2})?\[?%{LEVEL:level}(?: {0,4}\]| |$) {0,4}%{PROCESS}?%{SOURCES}'
order: 30
fields:
  trace_id: { type: text }
  span_id: { type: text }
samples:
  - text: 2026-01-01 10:00:00,000 INFO [main] a.b.C - up
    gives: { time: 2026-01-01T10:00:00.000Z, level: INFO, thread: main, logger: a.b.C, message: up }
  - text: "2026-03-01T10:00:00.011Z  INFO 41 --- [orders] [exec-1] [803b448a0489f84084905d3093480352-3425f23bb2432450] c.b.Foo   : paid"
    gives: { pid: 41, thread: exec-1, trace_id: 803b448a0489f84084905d3093480352, logger: c.b.Foo, message: paid }
  - text: 2026-03-01 10:00:00,002 INFO  [main] c.b.Foo [requestId=abc123] - paid
    gives: { logger: c.b.Foo, request_id: abc123, message: paid }
  - text: 2026-03-01 10:00:00,002 WARN  [org.jboss.as] (MSC thread 1-2) slow
    gives: { logger: org.jboss.as, thread: MSC thread 1-2, message: slow }
  - text: |
      10:00:00.123 [main] ERROR c.x.Pay -- failed
      java.lang.IllegalStateException: no
      	at c.x.Pay.call(Pay.java:10)
      Caused by: java.io.IOException: gone
      	... 1 more
    gives:
      { thread: main, logger: c.x.Pay, exception: java.lang.IllegalStateException, root_cause: java.io.IOException }
