<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/recordings">
    <file>orders.dump.gz</file>
    <file>orders.log</file>
    <file>orders.trace.gz</file>
  </gresource>
</gresources>
