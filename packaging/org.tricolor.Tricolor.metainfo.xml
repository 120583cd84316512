<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.tricolor.Tricolor</id>
  <name>Tricolor</name>
  <summary>Watch a real concurrent garbage collector at work</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Tricolor holds a complete garbage collector of Go 1.26's design, and a window that replays
      what it does, step by step, forwards and backwards.
    </p>
    <ul>
      <li>Follow lessons on marking, write barriers, termination and pacing</li>
      <li>Knock out a safeguard, and find the schedule that loses an object</li>
      <li>Open the execution traces, gctrace logs and heap dumps of Go programs</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.tricolor.Tricolor.desktop</launchable>
  <provides>
    <binary>tricolor</binary>
    <binary>tricolor-gui</binary>
    <library>libtricolor.so.0</library>
    <mediatype>application/x-tricolor-recording</mediatype>
    <mediatype>text/x-tricolor-scenario</mediatype>
    <mediatype>application/x-go-heap-dump</mediatype>
    <mediatype>application/x-go-trace</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
