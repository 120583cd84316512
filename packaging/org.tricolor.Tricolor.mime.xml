<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tricolor-recording">
    <comment>Tricolor recording</comment>
    <glob pattern="*.tri"/>
    <magic>
      <match type="string" offset="0" value="\x89TRI\r\n\x1a\n"/>
    </magic>
  </mime-type>
  <mime-type type="text/x-tricolor-scenario">
    <comment>Tricolor scenario</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.scenario"/>
  </mime-type>
  <mime-type type="application/x-go-heap-dump">
    <comment>Go heap dump</comment>
    <magic>
      <match type="string" offset="0" value="go1.7 heap dump\n"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-go-trace">
    <comment>Go execution trace</comment>
    <magic>
      <match type="string" offset="0" value="go 1.">
        <match type="string" offset="7" value=" trace\0\0\0"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
