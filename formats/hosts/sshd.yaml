about: sshd's messages about logins
parts:
  PORT: ' port (?<client_port>\d{1,5})'
  FROM: '%{IP:client}(?:%{PORT}|(?!\w|\.\w))'
  WHO: "(?:(?:invalid |illegal |authenticating )?user )?"
patterns:
  # A user may type a name that holds " from ", so the last one counts.
  - >-
    (?:message repeated \d{1,10} times: \[ )?(?<result>Accepted|Failed|Postponed|Partial) (?<auth>[a-z/-]{4,40}) for %{WHO}(?<user>[^\n]{0,200})
    from (?<client>\S{1,255})%{PORT}
  - '(?:Invalid|Illegal) user (?<user>[^\n]{0,200}) from %{FROM}$'
  - 'maximum authentication attempts exceeded for %{WHO}(?<user>[^\n]{0,200}) from %{FROM}'
  - >-
    (?:Connection (?:closed|reset) by|Disconnected from|Disconnecting|Received disconnect from|(?:banner exchange:
    )?Connection from|Did not receive identification string from|Unable to negotiate with|Timeout before authentication for)
    (?:(?:invalid |authenticating )?user (?<user>\S{0,200}) )?%{IP:client}(?:%{PORT}|(?=: | \[preauth\]|$))
  - '(?:pam_\w{1,20}\(sshd:auth\): |PAM \d{1,5} more )?authentication failures?; [^\n]{0,200} rhost=(?<client>\S{1,255})'
rest: pairs
event: part
samples:
  - text: "Mar  1 10:00:00 web sshd[7]: Failed password for invalid user ann from 192.0.2.7 port 5123 ssh2"
    gives: { result: Failed, auth: password, user: ann, client: 192.0.2.7 }
  - text: "Mar  1 10:00:00 web sshd[7]: Invalid user ann from 192.0.2.7"
    gives: { user: ann, client: 192.0.2.7 }
  - text: "Mar  1 10:00:00 web sshd[7]: Received disconnect from 192.0.2.7: 11: Bye Bye [preauth]"
    gives: { client: 192.0.2.7 }
  - text: "Mar  1 10:00:00 web sshd[7]: error: maximum authentication attempts exceeded for ann from 2001:db8::7 port 5 ssh2"
    gives: { level: ERROR, user: ann, client: "2001:db8::7" }
  - text: "Mar  1 10:00:00 web sshd[7]: pam_unix(sshd:auth): authentication failure; logname= uid=0 ruser= rhost=192.0.2.7  user=ann"
    gives: { user: ann, client: 192.0.2.7 }
