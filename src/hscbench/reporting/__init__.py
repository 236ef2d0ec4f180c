"""Tables, figures and pages, drawn from stored scores."""
