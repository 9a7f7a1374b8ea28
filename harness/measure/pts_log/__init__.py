"""Reads a trial's figures from its log, by the rules of PTS's results-definition.xml."""
