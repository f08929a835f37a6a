"""Long runs that count how often Segue breaks a promise. docs/reliability.md has the method and the figures."""
