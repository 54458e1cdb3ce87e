//! Which tables hide in the graph?
