"""Reading git history into changes of symbols."""
