"""From a vendor's file to deliveries: sheets of cells, the tables in them, what each column is, and its values."""
