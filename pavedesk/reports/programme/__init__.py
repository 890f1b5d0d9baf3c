"""The programme as people read it: on screen, and as XLSX, PDF, GeoJSON and CSV."""
