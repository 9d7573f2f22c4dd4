"""Files to take away: spreadsheets, images and the HTML report."""
