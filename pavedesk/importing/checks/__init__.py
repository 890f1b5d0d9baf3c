"""What is doubtful in a project's data. Each finding leads to its source rows."""
