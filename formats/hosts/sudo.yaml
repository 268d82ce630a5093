about: sudo's messages about commands
patterns: ' {0,8}(?<user>[\w.@\\-]{1,100}) : (?:(?<error>[^;=\n]{1,100}) ; )?(?=(?:(?:TTY|HOST)=\S{1,100} ; ){0,2}PWD=)'
rest: pairs
event: part
fields:
  target_user: { find: '; USER=(\S+)' }
  command: { find: "; COMMAND=(.*)" }
samples:
  - text: "Mar  1 10:00:00 web sudo:      ann : TTY=pts/0 ; PWD=/home/ann ; USER=root ; COMMAND=/bin/ls -l"
    gives: { program: sudo, user: ann, target_user: root, command: /bin/ls -l }
