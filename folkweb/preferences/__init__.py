"""What people decide about their account, and admins about the site and its people."""
