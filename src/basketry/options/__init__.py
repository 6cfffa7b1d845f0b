"""Options, each declared once for Python, the command line and the app. No heavy imports here."""
