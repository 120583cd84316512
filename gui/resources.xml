<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/tricolor">
    <file>ui/banner.ui</file>
    <file>ui/event-list.ui</file>
    <file>ui/export-dialog.ui</file>
    <file>ui/glossary.ui</file>
    <file>ui/inspector.ui</file>
    <file>ui/report.ui</file>
    <file>ui/run-dialog.ui</file>
    <file>ui/shortcuts.ui</file>
    <file>ui/start-page.ui</file>
    <file>ui/stops.ui</file>
    <file>ui/style.css</file>
    <file>ui/transport.ui</file>
    <file>ui/window.ui</file>
  </gresource>
</gresources>
