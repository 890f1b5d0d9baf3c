"""The dockable panels. Each shows the workspace and asks it for changes; none calls another."""
