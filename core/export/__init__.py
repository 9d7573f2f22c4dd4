"""Files to take away: pictures, spreadsheets, reports, and the page to take home."""
