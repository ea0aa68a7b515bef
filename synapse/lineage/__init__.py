"""Which symbol became which: pure functions of old and new fingerprints, in any language."""
