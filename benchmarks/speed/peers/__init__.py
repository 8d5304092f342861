"""Programs that do a job without tapetum, or with the least of it. Each runs on its own."""
