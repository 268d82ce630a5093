about: sshd's messages about logins
parts:
  FROM: '%{ADDRESS:client}(?: port (?<client_port>\d{1,5})|(?![\w.]))'
patterns:
  - '(?<result>Accepted|Failed) (?<auth>[a-z/-]{4,40}) for (?:(?:invalid|illegal) user )?(?<user>[^\n]{0,200}) from %{ADDRESS:client} port (?<client_port>\d{1,5})'
  - '(?:Invalid|Illegal) user (?<user>[^\n]{0,200}) from (?=\d|[\da-f]*:)%{FROM}$'
  - >-
    (?:Connection (?:closed|reset) by|Disconnected from|Received disconnect from) (?:(?:invalid |authenticating )?user
    (?<user>\S{0,200}) )?%{ADDRESS:client} port (?<client_port>\d{1,5})
rest: pairs
event: part
samples:
  - text: "Mar  1 10:00:00 web sshd[7]: Failed password for invalid user ann from 192.0.2.7 port 5123 ssh2"
    gives: { result: Failed, auth: password, user: ann, client: 192.0.2.7 }
  - text: "Mar  1 10:00:00 web sshd[7]: Invalid user ann from 192.0.2.7"
    gives: { user: ann, client: 192.0.2.7 }
