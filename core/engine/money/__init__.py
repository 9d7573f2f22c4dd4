"""What a run costs: prices, limits and estimates."""
