about: the packets that iptables, nftables and UFW log
patterns: >-
  (?:\[ {0,8}\d{1,10}\.\d{6}\] )?(?<rule>[^=\n]{0,130}?)(?=IN=\S{0,30} OUT=[^\n]{0,300}?SRC=%{ADDRESS:client} DST=%{ADDRESS:server} )
rest: pairs
event: part
order: 70
fields:
  protocol: { find: ' PROTO=(\w+)' }
  client_port: { find: ' SPT=(\d+)' }
  server_port: { find: ' DPT=(\d+)' }
samples:
  - text: "Mar  1 10:00:00 fw kernel: [ 12.345678] [UFW BLOCK] IN=eth0 OUT= MAC=00:01 SRC=192.0.2.7 DST=10.1.0.5 LEN=40 PROTO=TCP SPT=5123 DPT=22"
    gives: { rule: "[UFW BLOCK]", client: 192.0.2.7, server_port: 22, protocol: TCP, IN: eth0 }
