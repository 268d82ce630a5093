about: the log of Windows Firewall, which is in local time
header: "#Fields: (?=date time action protocol )"
keys: [src-ip, dst-ip, action]
absent: "-"
fields:
  client: src-ip
  client_port: src-port
  server: dst-ip
  server_port: dst-port
samples:
  - text: |
      #Fields: date time action protocol src-ip dst-ip src-port dst-port
      2026-03-01 10:00:00 DROP TCP 192.0.2.7 10.1.0.5 5123 22
    gives: { time: 2026-03-01T10:00:00.000Z, client: 192.0.2.7, server_port: 22, "@zone": "" }
