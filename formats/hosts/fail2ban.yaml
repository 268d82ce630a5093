about: Fail2ban's log
patterns: '%{ISO_TIME:time} (?<logger>fail2ban\.[\w.]{1,60}) {0,20}\[%{PID:pid}\]: %{LEVEL:level} {1,5}(?:\[(?<jail>[\w.-]{1,100})\] )?'
fields:
  client: { find: '\] (?:Restore Ban|Ban|Unban|Found) (%{ADDRESS})' }
samples:
  - text: "2026-03-01 10:00:00,120 fail2ban.actions        [7]: NOTICE  [sshd] Ban 192.0.2.7"
    gives: { level: NOTICE, jail: sshd, client: 192.0.2.7 }
