about: Zeek's logs, under their `#fields` line or in JSON
header: '#fields\t'
keys: id.orig_h
absent: ["-", (empty)]
fields:
  client: id.orig_h
  client_port: id.orig_p
  server: id.resp_h
  server_port: id.resp_p
  path: { from: uri, find: "^([^?]+)" }
  status: status_code
  duration_ms: { from: duration, unit: s }
samples:
  - text: "#separator \\x09\n#path\tconn\n#fields\tts\tid.orig_h\tid.resp_p\tduration\tservice\n#types\ttime\taddr\tport\tinterval\tstring\n1772359200.120000\t192.0.2.7\t443\t0.25\t-\n#close\t2026-03-01-11-00-00"
    gives: { time: 2026-03-01T10:00:00.120000Z, client: 192.0.2.7, server_port: 443, duration_ms: 250, service: "" }
