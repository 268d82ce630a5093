about: Tomcat's catalina and localhost logs
patterns: '(?<time>\d\d-[^\s-]{2,6}-\d{4} %{CLOCK}) (?<level>[^\s[]{2,15}) \[%{IN_BRACKETS:thread}\] %{DOTTED_NAME:logger}\.(?<function>[\w$<>]{1,100}) '
# The JVM writes a level in the language of its host.
levels:
  SCHWERWIEGEND: SEVERE
  GRAVE: SEVERE
  严重: SEVERE
  重大: SEVERE
  WARNUNG: WARN
  AVERTISSEMENT: WARN
  ADVERTENCIA: WARN
  警告: WARN
  INFOS: INFO
  INFORMACIÓN: INFO
  信息: INFO
  情報: INFO
samples:
  - text: 01-Mar-2026 10:00:00.120 严重 [main] org.apache.catalina.startup.Catalina.start 启动失败
    gives: { level: SEVERE, message: 启动失败 }
  - text: 01-Mar-2026 10:00:00.120 SEVERE [http-nio-8080-exec-1] org.apache.catalina.core.StandardWrapperValve.invoke Servlet failed
    gives:
      time: 2026-03-01T10:00:00.120Z
      level: SEVERE
      thread: http-nio-8080-exec-1
      logger: org.apache.catalina.core.StandardWrapperValve
      message: Servlet failed
