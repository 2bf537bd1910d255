"""Who may do what: PINs, logins, and which other web sites may call."""
