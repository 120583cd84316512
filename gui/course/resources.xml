<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/tricolor">
    <file>ui/browser.ui</file>
    <file>ui/card.ui</file>
    <file>ui/course.css</file>
    <file>ui/first.scenario</file>
    <file>ui/playground.ui</file>
    <file>ui/scenario.lang</file>
    <file>ui/shelf.ui</file>
    <file>ui/tile.ui</file>
  </gresource>
</gresources>
