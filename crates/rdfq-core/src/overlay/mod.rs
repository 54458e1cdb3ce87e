//! A graph as it would be after a pending change.
