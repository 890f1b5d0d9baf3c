<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-pavedesk">
    <comment>PaveDesk project</comment>
    <icon name="pavedesk"/>
    <glob pattern="*.pavedesk"/>
  </mime-type>
</mime-info>
