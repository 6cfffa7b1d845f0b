"""What mining returns: columns of integers that become tables on request."""
