"""Files with a row for each respondent. Each choice is proposed, and asked about unless the file settles it."""
