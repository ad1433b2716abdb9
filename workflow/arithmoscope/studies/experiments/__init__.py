"""Questions that the papers leave open. Only here may one study meet the other."""
