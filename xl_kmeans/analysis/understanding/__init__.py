"""What the clusters are like, and how well each row sits in its own."""
