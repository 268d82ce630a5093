about: RabbitMQ's log
patterns:
  - '%{ISO_TIME:time} \[(?<level>[a-z]{4,9})\] <(?<thread>\d{1,10}\.\d{1,10}\.\d{1,10})>(?:@(?<source>\S{1,200}))?(?: |$)'
  - '=%{LEVEL:level} REPORT==== (?<$day>\d\d?-\w{3}-\d{4})::%{CLOCK:$clock} ===\n?'
fields:
  $reported: { join: "{$day} {$clock}" }
  time: [time, $reported]
levels: { dbug: DEBUG, noti: NOTICE, erro: ERROR, alrt: ALERT, emer: EMERG }
samples:
  - text: 2026-03-01 11:00:00.120000+01:00 [warning] <0.612.0> closing AMQP connection
    gives: { time: 2026-03-01T10:00:00.120000Z, level: WARN, thread: 0.612.0, message: closing AMQP connection }
  - text: "=ERROR REPORT==== 1-Mar-2026::10:00:00 ===\nclosing AMQP connection"
    gives: { time: 2026-03-01T10:00:00.000Z, level: ERROR, message: closing AMQP connection }
